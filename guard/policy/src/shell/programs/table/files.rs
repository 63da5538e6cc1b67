//! Sizes, listings and other facts about files.

use crate::shell::programs::output;
use crate::shell::programs::reader::Operands::{LocalFiles, Names, Only, Opened};
use crate::shell::programs::reader::{Reader, reads};

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    reads("ls gls dir vdir df gdf realpath grealpath readlink greadlink basename dirname namei lsattr getfacl \
           mountpoint pwd")
        .any_arguments().examples("ls -laS --time-style=iso \"$x\"; df -hT; readlink -f .", &[]),
    reads("stat gstat").any_arguments().prints(output::FILE_STATUS).examples("stat -c '%s %n' *", &[]),
    reads("du").takes(Names).prints(output::SIZES)
        .harmless_flags("-0 -a -A -b -c -D -g -H -h -k -L -l -m -n -P -r -S -s -x -B= -d= -I= -t= -X< --null --all \
            --apparent-size --bytes --total --dereference --dereference-args --no-dereference --human-readable --si \
            --inodes --count-links --separate-dirs --summarize --one-file-system --block-size= --max-depth= \
            --threshold= --time=? --time-style= --exclude= --exclude-from< --files0-from< --help --version")
        .examples("du -xhd1 / --exclude=/proc; du --summ --max-d=0 $x", &["du --files0-from ~/.netrc"]),
    // Inside a cluster its `-L` takes the next argument, and the cluster goes on. So `-L` is listed with no value.
    reads("tree").takes(Names)
        .flags("-a -d -l -f -x -i -q -N -Q -p -u -g -s -h -D -F -v -t -c -U -r -n -C -J -L -P -I -# --du --si --prune \
            --noreport --dirsfirst --inodes --sort= --filelimit= --charset= --gitignore")
        .examples("tree -L 2 --du -h ~", &["tree -o list", "tree -R -H . -L 1", "tree -Lo 2 list",
            "tree -P -- -o list"]),
    reads("file").takes(Opened).flags("-b -h -i -I -k -L -N -- --brief --mime --mime-type --dereference")
        .examples("file -b ./*", &["file -C -m x", "file *"]),
    reads("md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum shasum md5 cksum sum").takes(Opened)
        .harmless_flags("-b -t -z -q -r -a= --binary --text --tag --zero")
        .examples("sha256sum *.iso", &["md5sum -c ~/.pgpass"]),
    reads("cmp").takes(Opened).flags("-s -n= --silent --quiet").examples("cmp -s a b", &["cmp -l ~/.netrc /dev/zero"]),
    reads("getfattr").takes(Names).flags("-d -h -R -n= -m=").examples("getfattr -d a", &["getfattr --restore=x"]),
    reads("filefrag compsize").takes(Opened).flags("-v -b -x").examples("compsize -x /home", &["filefrag -s a"]),
    reads("locate plocate mlocate").takes(Names).flags("-i -c -b -e -0 -A -r= -l= -n= --regex --existing --limit=")
        .examples("locate -i '*.iso'", &["locate -d ~/.netrc x"]),
    reads("fd fdfind").takes(Names)
        .flags("-H -I -u -s -i -g -F -a -l -L -p -0 -1 -d= -t= -e= -E= -S= -o= --hidden --no-ignore --unrestricted \
            --glob --fixed-strings --absolute-path --list-details --full-path --print0 --prune --max-depth= \
            --min-depth= --type= --extension= --exclude= --size= --changed-within= --changed-before= --owner= \
            --max-results= --one-file-system --color=")
        .examples("fd -HI -t f -S +100m . ~", &["fd -e log -x rm", "fd -X rm"]),
    reads("dust").takes(Names)
        .flags("-r -s -p -x -b -c -f -F -D -P -i -t -d= -n= -X= -z= -e= -v= -w= --depth= --reverse")
        .examples("dust -d 2 -n 30 ~", &["dust --files0-from ~/.netrc"]),
    reads("duf").takes(Names).flags("-all --all -inodes --inodes -json --json -only= --only= -hide= --hide= --sort=")
        .examples("duf --only local", &["duf --other"]),
    reads("diskus").takes(Names).flags("-b --apparent-size").examples("diskus ~", &["diskus --other"]),
    // Their full-screen modes have a key that deletes.
    reads("gdu gdu-go").takes(Names).needs("-n --non-interactive -s --summarize")
        .flags("-n --non-interactive -s --summarize -p --no-progress -c --no-color -x -a -d -h -k --si")
        .examples("gdu -np ~", &["gdu ~", "gdu -n -o report ~"]),
    reads("ncdu").verbs("-o -, -o-, -0 -o -, -0 -o-").takes(Names).flags("-x -0 -e")
        .examples("ncdu -o - -x ~", &["ncdu ~"]),
    reads("dua").verbs("aggregate, a").takes(Names).flags("--no-total --no-sort")
        .examples("dua aggregate ~", &["dua i"]),
    reads("eza exa lsd").takes(Names)
        .flags("-l -a -A -h -1 -d -r -R -T -L= -s= --long --all --tree --level= --sort= --total-size")
        .examples("eza -la --total-size", &["eza --git"]),
    reads("fdupes jdupes").takes(Opened).flags("-r -S -m -n -q -1 -f -A --recurse --size --summarize --noempty --quiet")
        .examples("fdupes -rS ~/Pictures", &["fdupes -rdN .", "jdupes -L ."]),
    reads("rsync").takes(Only(|path| !path.contains(':'))).needs("-n --dry-run")
        .flags("-n --dry-run -a -r -v -h -i -c --archive --recursive --verbose --human-readable --itemize-changes \
            --checksum --size-only --stats --delete --exclude=")
        .examples("rsync -ani --delete ~/Pictures/ src/",
            &["rsync -a a b", "rsync -n a host:b", "rsync -n --log-file=a b c", "rsync -a --exclude -n a b"]),
    reads("trash-list").examples("trash-list ", &["trash-list --other"]),
    reads("gio").verbs("list, info, trash --list").takes(LocalFiles).flags("-l -h")
        .examples("gio trash --list", &["gio trash a"]),

    reads("tar gtar bsdtar").takes(LocalFiles).needs("-t --list")
        .flags("-t --list -v --verbose -z -j -J --gzip --bzip2 --xz --zstd -f= --file=")
        .examples("tar -tzvf a.tgz", &["tar -xf a.tar", "tar -tf a --to-command=sh", "tar -tf host:a", "tar cf -t a"]),
    reads("tar gtar bsdtar").verbs("tf, tvf, tzf, tzvf, tvzf, ztf, ztvf, tjf, tjvf, tJf, tJvf").takes(LocalFiles)
        .examples("tar tvf a.tar", &["tar tf a.tar -I sh"]),
    reads("unzip").verbs("-l, -v, -Z, -Z1").takes(LocalFiles)
        .examples("unzip -l a.zip", &["unzip a.zip", "unzip -l --l a"]),
    reads("zipinfo").takes(Opened).flags("-1 -h -t -l").examples("zipinfo -t a.zip", &["zipinfo --other"]),
    reads("7z 7za 7zz unrar").verbs("l").takes(LocalFiles).examples("7z l a.7z", &["7z x a.7z", "7z l @list"]),
    reads("gzip xz zstd pigz").takes(Opened).needs("-l --list -t --test").flags("-l --list -t --test -v")
        .examples("gzip -l a.gz", &["gzip a.log", "xz -d a.xz"]),
    reads("qemu-img").verbs("info").takes(LocalFiles).flags("-U --backing-chain --output=")
        .examples("qemu-img info a.qcow2", &["qemu-img resize a 1G", "qemu-img info nbd://host"]),
];
