//! Programs that show or filter text.

use crate::shell::programs::exposure::{AWK_PROGRAM, JQ_FILTER};
use crate::shell::programs::reader::Descent::{Always, With};
use crate::shell::programs::reader::Operands::{
    Contents, Names, OneContents, Only, Opened, Pattern, Script, Text,
};
use crate::shell::programs::reader::{Reader, reads};
use crate::shell::programs::{awk, output, sed};

/// Whether a jq filter reads no other file, which it could do only by importing one.
fn jq_only_prints(filter: &str) -> bool {
    !filter
        .split(|letter: char| !letter.is_ascii_alphabetic())
        .any(|word| matches!(word, "import" | "include"))
}

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    reads("echo")
        .any_arguments()
        .takes(Text)
        .prints(output::ECHO)
        .examples("echo -n rm -rf /", &[]),
    reads("tr").any_arguments().takes(Text).prints(output::DIGITS).examples("ls | tr -d a", &[]),
    reads(": true false seq expr numfmt gnumfmt sleep")
        .any_arguments()
        .takes(Text)
        .examples("seq 3 | numfmt --to=iec", &[]),
    reads("cat tac rev")
        .takes(Contents)
        .harmless_flags("-A -b -e -E -n -s -t -T -u -v --number --show-all --number-nonblank \
            --squeeze-blank --show-ends --show-tabs --show-nonprinting")
        .examples("cat -n /etc/fstab", &["cat ~/.aws/config", "cat $x", "cat a"]),
    reads("zcat gzcat bzcat xzcat zstdcat")
        .takes(Contents)
        .examples("zcat /var/log/a.gz", &["zstdcat -o b a"]),
    reads("head ghead tail gtail")
        .takes(Contents)
        .harmless_flags("-# -n= -c= -q -v -z -r -f -F --lines= --bytes= --quiet --verbose \
            --zero-terminated --silent --follow=?")
        .examples("head -20 a.log; tail -n +2 a.log; head -n \"$n\"", &["head .env",
            "head a -n ~/.netrc"]),
    reads("wc")
        .takes(Opened)
        .prints(output::COUNT)
        .harmless_flags("-c -l -m -w -L --bytes --lines --chars --words --max-line-length --total=")
        .examples("wc -l *", &["wc --files0-from=.env"]),
    reads("sort gsort")
        .takes(Contents)
        .gnu_flags("-b -c -d -f -g -h -i -M -m -n -R -r -s -u -V -z -k= -t= -S= \
            --human-numeric-sort --numeric-sort --general-numeric-sort --version-sort --month-sort \
            --reverse --unique --stable --zero-terminated --ignore-case --ignore-leading-blanks \
            --key= --field-separator= --sort= --parallel= --buffer-size= -C --dictionary-order \
            --ignore-nonprinting --random-sort --merge --check=?")
        .examples("sort -t, -k2,2nr --rev a.log", &["sort -ro a a", "sort --out=a",
            "sort --compress-program=sh", "sort *"]),
    reads("uniq")
        .takes(OneContents)
        .gnu_flags("-c -d -D -i -u -z -f= -s= -w= --count --repeated --all-repeated=? --unique \
            --ignore-case --skip-fields= --skip-chars= --check-chars= --group=? --zero-terminated")
        .examples("uniq -w32 -D a.log", &["uniq a b", "uniq ./*"]),
    reads("cut")
        .takes(Contents)
        .prints(output::FIRST_COLUMN)
        .harmless_flags("-b= -c= -d= -f= -s -z --bytes= --characters= --delimiter= --fields= \
            --complement --output-delimiter= -n -w --only-delimited --zero-terminated")
        .examples("cut -d: -f1 /etc/passwd", &["cut -c1- /etc/shadow"]),
    reads("column")
        .takes(Contents)
        .flags("-t -x -s= -c= -o= -N= -R= --table -d -e -J -L -H= -T= -W= --separator= \
            --output-separator= --output-width= --table-columns= --table-right= --table-hide= \
            --table-truncate= --table-noheadings --json")
        .examples("column -t", &["column .env"]),
    reads("paste")
        .takes(Contents)
        .harmless_flags("-s -z -d= --serial --delimiters=")
        .examples("paste -sd+ -", &["paste a.pem"]),
    reads("comm")
        .takes(Contents)
        .harmless_flags("-1 -2 -3 -z")
        .examples("comm -12 <(ls a) <(ls b)", &["comm a .env"]),
    reads("join")
        .takes(Contents)
        .flags("-1= -2= -j= -t= -a= -v= -o= -e= -i")
        .examples("join -t, a.log b.log", &["join a .env"]),
    reads("nl fold fmt expand").takes(Contents).flags("-w= -#").examples("nl a.log", &["nl .env"]),
    reads("strings od hexdump base64")
        .takes(Contents)
        .flags("-a -c -C -x -d")
        .examples("od -c a.log", &["base64 -o a", "od a.key"]),
    reads("xxd")
        .takes(OneContents)
        .flags("-l=")
        .examples("xxd -l 64 a.log", &["xxd a b", "xxd -pl a b"]),
    reads("bc").flags("-l -q").examples("echo 1+2 | bc -l", &["bc script"]),
    reads("tee")
        .takes(Only(|path|matches!(path, "/dev/null"|"/dev/stderr")))
        .examples("ls | tee /dev/stderr", &["tee a"]),
    reads("diff")
        .takes(Contents)
        .descends(Always)
        .quiet_with("-q --brief")
        .flags("-q -r -u -s -w -b -i -N -y -U= -x= --brief --recursive --exclude= --no-dereference \
            --report-identical-files --side-by-side --unified=? --suppress-common-lines")
        .examples("diff -rq ~ /mnt/copy; diff a.log b.log", &["diff -rN ~ /tmp/empty",
            "diff --from-file=.env a"]),
    reads("grep egrep fgrep ggrep zgrep")
        .takes(Pattern)
        .prints(output::MATCH_COUNT)
        .descends(With("-r -R --recursive --dereference-recursive"))
        .picks_names_by("--include", "--exclude")
        .quiet_with("-l -L -c -q --files-with-matches --files-without-match --count --quiet")
        .harmless_flags("-# -a -b -c -E -F -G -H -h -I -i -L -l -n -o -P -q -R -r -s -v -w -x -Z \
            -z -A= -B= -C= -m= -e! -f< --regexp! --file< --extended-regexp --fixed-strings \
            --perl-regexp --ignore-case --invert-match --word-regexp --line-regexp --count \
            --files-with-matches --files-without-match --only-matching --quiet --no-messages \
            --line-number --with-filename --no-filename --null --null-data --text --recursive \
            --dereference-recursive --line-buffered --max-count= --after-context= \
            --before-context= --context= --include= --exclude= --exclude-dir= --binary-files= \
            --color=? --colour=? -T -U --basic-regexp --byte-offset --initial-tab --silent \
            --no-ignore-case --no-group-separator")
        .examples("grep -v .env a.log; grep -rl cache ~; grep -ri size /etc/logrotate.d",
            &["grep -r key ~", "grep -e a .env", "grep -f .env a", "grep -d recurse a ~",
            "grep ~/.aws/*", "grep --binary a notes"]),
    reads("rg")
        .takes(Pattern)
        .descends(Always)
        .quiet_with("-l -c -q --files-with-matches --count")
        .picks_names_by("-g --glob", "--iglob")
        .flags("-a -c -F -H -I -i -l -N -n -o -P -q -S -s -u -v -w -x -0 -A= -B= -C= -m= -g= -t= \
            -T= -d= -e! -- --hidden --no-ignore --files-with-matches --count --ignore-case \
            --fixed-strings --line-number --no-heading --no-messages --glob= --iglob= --type= \
            --max-depth= --max-count= --max-filesize= --color= --sort= --invert-match \
            --word-regexp --only-matching --smart-case --case-sensitive --no-filename \
            --with-filename --no-line-number --after-context= --before-context= --context= \
            --regexp!")
        .examples("rg -n cache logs", &["rg --pre sh a", "rg a ~", "rg -z a",
            "rg --hostname-bin=sh a", "rg --context 2 a ~"]),
    reads("rg")
        .takes(Names)
        .needs("--files")
        .obeys_ignore_files(Always)
        .flags("--files -u -0 -g= -t= -d= --hidden --no-ignore --glob= --max-depth= -L --iglob= \
            --type= --null --no-messages --one-file-system --max-filesize= --sort= --sortr=")
        .examples("rg --files -g '*.log' ~", &["rg --files --pre sh"]),
    reads("sed gsed")
        .takes(Script(sed::only_prints))
        .gnu_flags("-n -E -r -u -z -e! --quiet --silent --regexp-extended --null-data \
            --expression!")
        .examples("sed -n '2,/^$/{s|/home/[a-z]*|~|g;p}' a.log; sed -e 1d -e '$d'", &["sed -ni p a",
            "sed --in-p p a", "sed 'w a'", "sed 's/a/b/w c'", "sed s/a/b/e", "sed '1e id'",
            "sed 'r .env'", "sed 's/[/]/g;s/w a/g'", "sed -f script", "sed 'w a' -e p",
            "sed \"$x\""]),
    reads("awk gawk mawk nawk")
        .takes(Script(awk::only_prints))
        .prints(output::FIRST_COLUMN)
        .flags("-F= -v=")
        .exposes(AWK_PROGRAM)
        .examples("awk -F'\\t' '$1 > 9 && /a|b/ {n += $1/1024} END {printf \"%d > \\n\", (n > 1)}' \
            a.log", &["awk '{print > \"a\"}'", "awk '{print $1,\n$2 >> $3}'",
            "awk '{print | \"sh\"}'", "awk 'BEGIN {1system(1)}'", "awk '{getline < $1}'",
            "awk '{if (1) /\"/; system(1) /\"/}'", "awk '@load \"x\"'", "awk -i inplace 1 a",
            "awk 'BEGIN {ARGV[1] = 1}'", "awk -f script", "awk 1 /inet/tcp/0/localhost/1"]),
    reads("jq")
        .takes(Script(jq_only_prints))
        .exposes(JQ_FILTER)
        .flags("-r -c -s -e -n -j -R -S -M --raw-output --compact-output --slurp -a -C --raw-input \
            --null-input --sort-keys --join-output --exit-status --monochrome-output --tab")
        .examples("jq -r '.[] | .Size' package.json", &["jq . ~/.docker/config.json",
            "jq --rawfile a .env .", "jq 'import \"a\" as $a; $a'", "jq -n env", "jq -n '$ENV.A'"]),
];
