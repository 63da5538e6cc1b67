//! The .NET types and members that only read. All names are in lower case, and types are without
//! `System.`.

use crate::shell::programs::options::is_listed;

const SIMPLE: &str = "int int32 int64 long uint32 uint64 double decimal float single bool boolean \
    byte char string string[] int[] array object[] datetime timespan";
const TABLES: &str = "hashtable ordered pscustomobject psobject";
const LISTS: &str = "collections.arraylist collections.generic.list[object] \
    collections.generic.list[string] collections.generic.list[psobject] \
    collections.generic.list[pscustomobject] collections.generic.hashset[string]";
const OTHERS: &str = "void version guid regex io.fileinfo io.directoryinfo io.driveinfo \
    io.fileattributes security.principal.windowsprincipal security.principal.windowsbuiltinrole";

/// The types whose static members all only compute.
const PURE: &str = "math datetime datetimeoffset timespan string convert int int32 int64 long \
    double decimal char version io.fileattributes io.searchoption io.drivetype \
    environment+specialfolder stringcomparison stringcomparer stringsplitoptions uint64 \
    midpointrounding security.principal.windowsbuiltinrole \
    management.managementdatetimeconverter";

/// Each row is a type, then those of its static members that only read.
#[rustfmt::skip]
const STATIC_READERS: &[(&str, &str)] = &[
    ("io.path", "combine gettemppath getfilename getfilenamewithoutextension getextension \
        getdirectoryname getfullpath getpathroot directoryseparatorchar hasextension ispathrooted \
        getrelativepath join"),
    ("io.driveinfo", "getdrives new"),
    ("io.directoryinfo", "new"),
    ("io.fileinfo", "new"),
    ("io.directory", "exists getfiles getdirectories getfilesystementries enumeratefiles \
        enumeratedirectories enumeratefilesystementries getlastwritetime getcreationtime \
        getlastaccesstime getparent getdirectoryroot getlogicaldrives getcurrentdirectory"),
    ("io.file", "exists getattributes getcreationtime getlastwritetime getlastaccesstime"),
    ("environment", "getfolderpath getenvironmentvariable expandenvironmentvariables \
        getlogicaldrives osversion username machinename newline is64bitoperatingsystem \
        systemdirectory currentdirectory processorcount"),
    ("regex", "escape ismatch match matches split"),
    ("console", "outputencoding writeline"),
    ("diagnostics.stopwatch", "startnew"),
    ("text.encoding", "utf8"),
    ("text.utf8encoding", "new"),
    ("security.principal.windowsidentity", "getcurrent"),
];

/// The methods that only read, on any object that an allowed command returns. `Replace` is left
/// out, since a file has one too.
const READING_METHODS: &str = "tostring tolower toupper tolowerinvariant toupperinvariant trim \
    trimstart trimend substring split padleft padright contains containskey startswith endswith \
    indexof lastindexof equals compareto hasflag adddays addhours addminutes addmonths addyears \
    addseconds tolongdatestring toshorttimestring tofiletime subtract toshortdatestring \
    tolocaltime touniversaltime gettype getenumerator toarray getfiles getdirectories \
    getfilesysteminfos enumeratefiles enumeratedirectories enumeratefilesysteminfos getvaluenames \
    getsubkeynames isinrole converttodatetime getfolder getdrive namespace items \
    extendedproperty";

/// Whether a variable may be declared with the type `name`.
pub fn is_simple(name: &str) -> bool {
    is_listed(SIMPLE, name)
}

pub fn is_table(name: &str) -> bool {
    is_listed(TABLES, name)
}

pub fn is_list(name: &str) -> bool {
    is_listed(LISTS, name)
}

/// Whether a cast of any value to the type `name` is harmless.
pub fn is_plain(name: &str) -> bool {
    [SIMPLE, TABLES, LISTS, OTHERS]
        .iter()
        .any(|names| is_listed(names, name))
}

pub fn is_static_reader(type_name: &str, member: &str) -> bool {
    is_listed(PURE, type_name)
        || STATIC_READERS
            .iter()
            .any(|(name, members)| *name == type_name && is_listed(members, member))
}

pub fn is_reading_method(name: &str) -> bool {
    is_listed(READING_METHODS, name)
}
