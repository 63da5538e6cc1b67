//! What only macOS has.

use crate::shell::programs::exposure::{ATTRIBUTE_VALUES, SPOTLIGHT_RECORD};
use crate::shell::programs::reader::Operands::{
    Contents, FirstContents, LocalFiles, Names, Only, Words,
};
use crate::shell::programs::reader::{Reader, reads};

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    reads("mdls")
        .takes(Names)
        .flags("-name= -raw -nullMarker= --name= --raw")
        .exposes(SPOTLIGHT_RECORD)
        .examples("mdls -name kMDItemLastUsedDate A.app", &["mdls -plist a b", "mdls a"]),
    reads("GetFileInfo getfileinfo")
        .takes(Names)
        .flags("-a=? -c -d -m -P -t")
        .examples("GetFileInfo -m a", &["SetFile -m 1/1/2030 a"]),
    reads("sw_vers vm_stat").any_arguments().examples("sw_vers -productVersion", &[]),
    reads("mdfind")
        .takes(Names)
        .flags("-0 -onlyin= -name= -s= -count -literal -interpret")
        .examples("mdfind -onlyin ~ 'kMDItemFSSize > 1000000000'",
            &["mdfind -attr kMDItemTextContent a"]),
    reads("diskutil")
        .takes(Words)
        .flags("-plist -all")
        .verbs("list, info, apfs list, apfs listSnapshots, apfs listsnapshots, apfs \
            listVolumeGroups, ap list, cs list, information, listFilesystems, ap listSnapshots, \
            apfs listvolumegroups, coreStorage list, appleRAID list")
        .examples("diskutil apfs listSnapshots /", &["diskutil apfs deleteVolume disk1s2"]),
    reads("tmutil")
        .takes(Names)
        .verbs("listlocalsnapshots, listlocalsnapshotdates, listbackups, latestbackup, \
            destinationinfo, isexcluded, status, uniquesize, machinedirectory, calculatedrift, \
            version")
        .flags("-t -X")
        .examples("tmutil listlocalsnapshotdates", &["tmutil thinlocalsnapshots /"]),
    reads("hdiutil")
        .verbs("info, imageinfo")
        .takes(LocalFiles)
        .flags("-plist")
        .examples("hdiutil info", &["hdiutil detach disk4", "hdiutil imageinfo http://host/a.dmg"]),
    reads("mdutil")
        .takes(Names)
        .needs("-s")
        .flags("-s -a -v")
        .examples("mdutil -s /", &["mdutil -sE /"]),
    reads("system_profiler")
        .takes(Words)
        .flags("-json -xml -detailLevel= -listDataTypes -timeout=")
        .examples("system_profiler SPStorageDataType", &["system_profiler -other"]),
    reads("defaults")
        .verbs("read, read-type")
        .takes(FirstContents)
        .examples("defaults read /Applications/A.app/Contents/Info CFBundleIdentifier",
            &["defaults delete a", "defaults read", "defaults read com.apple.mail"]),
    reads("defaults").verbs("domains").examples("defaults domains", &["defaults write a b c"]),
    reads("plutil")
        .verbs("-p, -lint, -extract CFBundleIdentifier raw, -extract CFBundleShortVersionString \
            raw")
        .takes(Contents)
        .examples("plutil -p A.app/Contents/Info.plist", &["plutil -convert xml1 a",
            "plutil -p Info.plist"]),
    reads("brctl").verbs("status, quota").examples("brctl quota", &["brctl evict a"]),
    reads("pkgutil")
        .verbs("--pkgs, --packages, --files, --pkg-info, --file-info, --pkgs-plist, \
            --pkg-info-plist, --file-info-plist, --groups, --group-pkgs")
        .takes(Names)
        .flags("--only-files --only-dirs")
        .examples("pkgutil --files com.a", &["pkgutil --forget com.a",
            "pkgutil --pkgs --forget a"]),
    reads("launchctl")
        .verbs("list")
        .takes(Words)
        .examples("launchctl list", &["launchctl unload a", "launchctl print gui/501"]),
    reads("xattr")
        .takes(Names)
        .flags("-l -p -r -s -v -x")
        .exposes(ATTRIBUTE_VALUES)
        .examples("xattr -r a", &["xattr -c a", "xattr -l a"]),
    reads("pmset")
        .verbs("-g")
        .takes(Only(|topic|topic=="custom"))
        .examples("pmset -g", &["pmset -a hibernatemode 0"]),
    reads("memory_pressure").examples("memory_pressure", &["memory_pressure -l critical"]),
    reads("csrutil fdesetup").verbs("status").examples("csrutil status", &["csrutil disable"]),
    reads("mas").verbs("list").examples("mas list", &["mas uninstall 1"]),
    reads("xcodes")
        .verbs("installed")
        .examples("xcodes installed", &["xcodes uninstall 15", "xcodes runtimes"]),
    reads("xcode-select")
        .verbs("-p, --print-path")
        .examples("xcode-select -p", &["xcode-select --install"]),
    reads("xcodebuild")
        .verbs("-version, -showsdks")
        .examples("xcodebuild -version", &["xcodebuild clean"]),
    reads("xcrun")
        .verbs("simctl list, simctl runtime list")
        .takes(Words)
        .flags("-j -v --json")
        .examples("xcrun simctl runtime list", &["xcrun simctl delete unavailable", "xcrun rm a"]),
];
