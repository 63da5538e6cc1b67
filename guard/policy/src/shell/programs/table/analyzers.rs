//! Programs that people install to see where space goes, and to find duplicates.

use crate::shell::programs::reader::Descent::Always;
use crate::shell::programs::reader::Operands::{Names, Only, Opened};
use crate::shell::programs::reader::{Reader, reads};

const DUA_FLAGS: &str = "-A -l -x -f= -i= -t= --apparent-size --count-hard-links \
    --stay-on-filesystem --format= --ignore-dirs= --threads=";

/// Whether dua takes `operand` for a path. It takes a plain word for a subcommand, and some of
/// those delete.
fn is_no_subcommand(operand: &str) -> bool {
    !operand
        .bytes()
        .all(|byte| byte.is_ascii_lowercase() || byte == b'-')
}

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    // File systems.
    reads("duf")
        .takes(Names)
        .flags("-all --all -inodes --inodes -json --json -warnings --warnings -only= --only= \
            -only-fs= --only-fs= -only-mp= --only-mp= -hide= --hide= -hide-fs= --hide-fs= \
            -hide-mp= --hide-mp= -output= --output= -sort= --sort= -style= --style= -theme= \
            --theme= -width= --width= --avail-threshold= --usage-threshold=")
        .examples("duf --only local --sort size", &["duf --other"]),
    reads("dfc")
        .flags("-a -b -d -f -h -i -l -m -M -n -o -s -T -v -w -W -c= -e= -p= -q= -t= -u=")
        .examples("dfc -T -t ext4", &["dfc --other"]),
    reads("di")
        .takes(Names)
        .flags("-a -A -c -C -g -h -H -j -k -l -L -m -n -P -q -R -t -Z -B= -d= -f= -I= -s= -x= --si \
            --inodes --print-type")
        .examples("di -h -I ext4", &["di --other"]),
    reads("pydf")
        .takes(Names)
        .flags("-a -h -H -i -k -l -m -g -B= --all --human-readable --si --inodes --kilobytes \
            --megabytes --gigabytes --local --blocks --bw --block-size=")
        .examples("pydf -h", &["pydf --mounts .env"]),
    reads("dysk")
        .takes(Names)
        .flags("-a -j -c= -f= -s= -u= --all --json --csv --ascii --list-cols --cols= --filter= \
            --sort= --units= --color= --csv-separator=")
        .examples("dysk --sort free", &["dysk --other"]),

    // Folders.
    reads("dust")
        .takes(Names)
        .flags("-b -B -c -C -D -f -F -i -j -L -p -P -r -R -s -t -x -A= -d= -e= -m= -M= -n= -o= -T= \
            -v= -w= -X= -y= -z= --no-percent-bars --bars-on-right --no-colors --force-colors \
            --only-dir --filecount --only-file --ignore-hidden --output-json --dereference-links \
            --full-paths --no-progress --reverse --screen-reader --apparent-size --file-types \
            --limit-filesystem --skip-total --print-errors --atime= --depth= --filter= --filetime= \
            --mtime= --number-of-lines= --output-format= --threads= --invert-filter= \
            --terminal-width= --ignore-directory= --ctime= --min-size= --collapse=")
        .examples("dust -d 2 -n 30 ~", &["dust --files0-from ~/.netrc", "dust --config .env"]),
    reads("diskus")
        .takes(Names)
        .flags("-b -v -j= --apparent-size --verbose --threads= --size-format= --directories=")
        .examples("diskus ~", &["diskus --other"]),
    reads("dutree")
        .takes(Names)
        .flags("-A -b -f -H -s -u -a=? -d=? -x= --ascii --bytes --files-only --no-hidden --summary \
            --usage --aggr=? --depth=? --exclude=")
        .examples("dutree -d2 --aggr 100M ~", &["dutree --other"]),
    reads("pdu")
        .takes(Names)
        .flags("-H -p -s -x -b= -d= -m= -q= -w= --deduplicate-hardlinks --progress --silent-errors \
            --no-errors --one-file-system --json-output --top-down --align-right --no-sort \
            --bytes-format= --max-depth= --depth= --min-ratio= --quantity= --total-width= \
            --threads=")
        .examples("pdu --max-depth 2 ~", &["pdu --json-input"]),
    reads("erd erdtree")
        .obeys_ignore_files(Always)
        .takes(Names)
        .flags("-. -f -H -i -I -l -P -x -C= -d= -L= -p= -s= -t= -T= -u= -y= --hidden --follow \
            --human --no-ignore --icons --long --prune --one-file-system --glob --iglob --no-git \
            --dirs-only --no-config --no-progress --suppress-size --truncate --color= \
            --disk-usage= --level= --pattern= --sort= --file-type= --threads= --unit= --layout= \
            --dir-order= --time=")
        .examples("erd -H -L 2 ~", &["erd --other"]),
    reads("duc")
        .verbs("ls, info, xml, json")
        .takes(Names)
        .flags("-a -b -c -D -F -g -n -q -R -x -l= --apparent --ascii --bytes --classify --color \
            --count --directory --dirs-only --full-path --graph --name-sort --quiet --recursive \
            --exclude-files --levels= --min_size=")
        .examples("duc ls -Fg ~", &["duc index ~", "duc graph -o a", "duc ui"]),

    // The full-screen modes of these have a key that deletes.
    reads("gdu gdu-go")
        .takes(Names)
        .needs("-n --non-interactive -s --summarize")
        .flags("-a -B -c -C -d -h -H -k -L -M -n -p -s -u -x -i= -I= -m= -t= --non-interactive \
            --summarize --no-progress --no-color --no-cross --no-hidden --no-prefix --no-unicode \
            --si --show-disks --show-apparent-size --show-relative-size --show-item-count \
            --show-mtime --follow-symlinks --reverse-sort --sequential --ignore-dirs= \
            --ignore-dirs-pattern= --max-cores= --top= --depth=")
        .examples("gdu -np ~", &["gdu ~", "gdu -n -o report ~", "gdu -n -l a", "gdu -i -n"]),
    // Homebrew gives GNU's du this name, and the other gdu fails on a flag that it does not have.
    reads("gdu")
        .takes(Names)
        .needs("--max-depth")
        .flags("-a -c -h -k -x --max-depth= --apparent-size --human-readable --one-file-system \
            --threshold= --exclude=")
        .examples("gdu -h --max-depth=1 ~", &["gdu -h -d 1 ~"]),
    reads("ncdu")
        .verbs("-o -, -o-, -0 -o -, -0 -o-, -0o-, -x -o -, -x -o-, -0xo-, -1xo-")
        .takes(Names)
        .flags("-0 -1 -e -x -L --extended --one-file-system --exclude= --exclude-caches \
            --exclude-kernfs --exclude-firmlinks")
        .examples("ncdu -o - -x ~", &["ncdu ~", "ncdu -o - -o a"]),
    reads("dua")
        .leading(DUA_FLAGS)
        .verbs("aggregate, a")
        .takes(Names)
        .flags("-A -l -x -f= -i= -t= --apparent-size --count-hard-links --stay-on-filesystem \
            --format= --ignore-dirs= --threads= --no-total --no-sort --stats")
        .examples("dua -A aggregate ~", &["dua i", "dua --log-file a aggregate"]),
    reads("dua")
        .takes(Only(is_no_subcommand))
        .flags(DUA_FLAGS)
        .examples("dua --format binary ~", &["dua -t 4 interactive", "dua *"]),

    // Duplicates.
    // In some versions `-L` makes hard links, so the largest size has only its long flag.
    reads("fdupes")
        .takes(Opened)
        .flags("-1 -A -f -H -i -m -M -n -p -q -r -R -s -S -t -G= -o= --sameline --nohidden \
            --omitfirst --hardlinks --reverse --summarize --quicksummary --noempty --permissions \
            --quiet --recurse --recurse: --symlinks --size --time --minsize= --maxsize= --order=")
        .examples("fdupes -rS ~/Pictures", &["fdupes -rdN .", "fdupes -l a .", "fdupes -c .",
            "fdupes -L 1 ."]),
    reads("jdupes")
        .takes(Opened)
        .flags("-0 -1 -A -f -H -i -I -j -m -M -n -O -p -q -Q -r -R -s -S -u -z -o= -X= \
            --print-null --one-file-system --no-hidden --nohidden --omit-first --omitfirst \
            --hard-links --hardlinks --reverse --isolate --json --summarize --print-summarize \
            --param-order --permissions --quiet --quick --recurse --recurse: --symlinks --size \
            --print-unique --zero-match --order= --ext-filter=")
        .examples("jdupes -rm ~/Pictures", &["jdupes -L .", "jdupes -l .", "jdupes -B .",
            "jdupes -y a ."]),
    reads("fclones")
        .verbs("group")
        .takes(Opened)
        .flags("-. -1 -A -H -i -I -L -S -x -d= -f= -n= -s= --hidden --one-fs --no-ignore \
            --match-links --ignore-case --isolate --follow-links --symbolic-links --regex --unique \
            --depth= --format= --rf-over= --rf-under= --min= --max= --name= --path= --exclude= \
            --hash-fn=")
        .examples("fclones group -s 1M ~/Pictures", &["fclones remove", "fclones group --cache .",
            "fclones group --transform sh .", "fclones group -o a ."]),
];
