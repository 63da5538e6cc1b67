//! Which variables a command may set, which of those that it inherits it may read, and what is
//! known of them.
//!
//! Setting a variable that is already exported changes it for every later program, with no
//! `export`.

use super::options::is_listed;
use crate::shell::analysis::Analysis;
use crate::shell::value::{Piece, Value};

/// The lower-case names that a script may not set, because zsh or some program gives them a
/// meaning.
const STEERING_NAMES: &str = "path cdpath fpath manpath mailpath module_path fignore psvar prompt \
    argv status pipestatus options commands functions aliases galiases saliases builtins \
    parameters modules nameddirs userdirs dirstack history histchars signals watch match mbegin \
    mend reply auto_resume mapfile widgets keymaps";
const STEERING_STARTS: &[&str] = &["npm_", "pnpm_", "yarn_", "zsh_", "zle_", "dis_", "__"];
const STEERING_ENDINGS: &[&str] = &["_proxy", "_functions"];

/// Words that name a place or an amount. A script may set an upper-case name that is made of them,
/// and may read one that it has not set.
const PLAIN_WORDS: &str = "DIR DIRS FOLDER FOLDERS FILE FILES TARGET TARGETS ROOT BASE TOP CACHE \
    CACHES BUILD DIST OUT LOG LOGS SIZE SIZES TOTAL SUM COUNT LIMIT MAX MIN DAYS AGE DEPTH \
    THRESHOLD BYTES KB MB GB FREE USED AVAIL BEFORE AFTER NOW OLD NEW SRC DEST DST PROJECT \
    PROJECTS PROJ REPO REPOS APPS DOWNLOADS DL WORK PATHS MY SCAN TRASH JUNK DERIVED BIG BIGGEST \
    LARGE LARGEST MOUNT MOUNTS POINT DISK DISKS DRIVE DRIVES VOLUME VOLUMES PARTITION USAGE SPACE \
    PERCENT PCT INODE INODES AVAILABLE CAPACITY DIRECTORY DIRECTORIES SUBDIR PARENT KIB MIB GIB TB";

/// More words that a script may make a name of. It may read such a name only after setting it,
/// since `APP_CODE` can be a token.
const OWN_WORDS: &str = "APP CODE DATA PATTERN NAME ITEM ITEMS LIST RESULT SEARCH STORE SNAPS \
    SNAPSHOT SNAPSHOTS IMAGES CONTAINERS PACKAGES PKG PKGS KERNEL KERNELS ORPHANS CURRENT LATEST \
    OLDEST NEWEST LAST FIRST START END STAMP TIMESTAMP TODAY CUTOFF HOURS MINUTES ELAPSED FOUND \
    FREED SAVED SAVINGS RECLAIMABLE DIFF DELTA NUM NUMBER HUMAN RAW LINE ENTRY ENTRIES LABEL TITLE \
    STATUS SUMMARY REPORT RESULTS OUTPUT MATCHES CANDIDATE CANDIDATES ROOTS LOCATIONS EXT EXCLUDES \
    STALE UNUSED DUPES WARN WARNING CRITICAL ALERT BACKUP BACKUPS ARCHIVE ARCHIVES ARTIFACTS \
    JOURNAL SUPPORT DESKTOP DOCUMENTS PHOTOS MUSIC MEDIA XCODE SIM SIMULATORS FS DEV DF DU RED \
    GREEN YELLOW BLUE CYAN BOLD RESET NC SEP";

/// Whatever comes before it, a name that ends in one of these holds an amount, and so no program,
/// path or address.
const AMOUNT_WORDS: &str =
    "SIZE SIZES BYTES KB MB GB KIB MIB GIB COUNT TOTAL USAGE USED FREE PCT PERCENT BEFORE AFTER";
/// The exceptions to [`AMOUNT_WORDS`]. The shell, the loader and git act on some amounts too, as
/// with `GIT_CONFIG_COUNT`.
const STEERING_WORDS: &str = "BASH ZSH LD DYLD MALLOC CONFIG BLOCK";

/// The variables that name a folder or a user. They may be shown, and no command may set one.
pub const FOLDER_VARIABLES: &str = "TMPDIR TMP TEMP XDG_CACHE_HOME XDG_DATA_HOME XDG_CONFIG_HOME \
    XDG_STATE_HOME XDG_RUNTIME_DIR CARGO_HOME CARGO_TARGET_DIR RUSTUP_HOME GOPATH GOROOT GOCACHE \
    GOMODCACHE GRADLE_USER_HOME JAVA_HOME ANDROID_HOME ANDROID_SDK_ROOT ANDROID_AVD_HOME NVM_DIR \
    FNM_DIR VOLTA_HOME PNPM_HOME DENO_DIR BUN_INSTALL NPM_CONFIG_CACHE npm_config_cache \
    YARN_CACHE_FOLDER PYENV_ROOT PIP_CACHE_DIR UV_CACHE_DIR POETRY_CACHE_DIR PIPX_HOME \
    CONDA_PREFIX CONDA_PKGS_DIRS MAMBA_ROOT_PREFIX VIRTUAL_ENV HF_HOME HF_HUB_CACHE TORCH_HOME \
    OLLAMA_MODELS GEM_HOME RBENV_ROOT SDKMAN_DIR ASDF_DATA_DIR COMPOSER_HOME NUGET_PACKAGES \
    DOTNET_ROOT PUB_CACHE CCACHE_DIR SCCACHE_DIR PLAYWRIGHT_BROWSERS_PATH DOCKER_CONFIG \
    HOMEBREW_PREFIX HOMEBREW_CACHE HOMEBREW_CELLAR LOCALAPPDATA APPDATA USER LOGNAME SUDO_USER";

/// The other variables that may be shown. They name places too, or say which system, shell and
/// language this is.
pub const SYSTEM_VARIABLES: &str = "HOME PWD OLDPWD PATH SHELL HOSTNAME OSTYPE MACHTYPE HOSTTYPE \
    BASH_VERSION ZSH_VERSION WSL_DISTRO_NAME XDG_DATA_DIRS XDG_CURRENT_DESKTOP LANG LANGUAGE \
    LC_ALL LC_CTYPE TZ TERM COLUMNS IFS USERPROFILE USERNAME HOMEDRIVE HOMEPATH SYSTEMDRIVE \
    SYSTEMROOT WINDIR PROGRAMDATA PROGRAMFILES PUBLIC ONEDRIVE ONEDRIVECOMMERCIAL ONEDRIVECONSUMER \
    COMPUTERNAME OS PROCESSOR_ARCHITECTURE NUMBER_OF_PROCESSORS PSMODULEPATH SCOOP \
    CHOCOLATEYINSTALL DATE TIME";

const NUMBER_VARIABLES: &str = "UID EUID PPID RANDOM SECONDS";

/// Whether the environment's value of `name` may be shown. Only Windows ignores case, but no secret
/// differs from one of these names by its case alone.
pub fn is_open_variable(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    [FOLDER_VARIABLES, SYSTEM_VARIABLES, NUMBER_VARIABLES]
        .iter()
        .any(|names| is_listed(names, &name))
}

/// Whether a script may read `name` without having set it. An earlier command may have set one with
/// an everyday name.
pub fn may_be_inherited(name: &str) -> bool {
    let is_position = name.bytes().all(|byte| byte.is_ascii_digit());
    is_position
        || name.len() == 1
        || is_open_variable(name)
        || has_everyday_name(&name.to_ascii_uppercase())
}

/// Judges a script's reading of `name` from the environment, and blocks it unless that is allowed.
pub fn read(analysis: &mut Analysis<'_>, name: &str) {
    if !may_be_inherited(name) {
        analysis.report_closed_variable(name);
    }
}

fn has_everyday_name(upper_case: &str) -> bool {
    let names_folder =
        upper_case.ends_with("DIR") && is_made_of(upper_case, &[PLAIN_WORDS, OWN_WORDS]);
    names_folder || is_made_of(upper_case, &[PLAIN_WORDS])
}

/// Whether every word of the name is in one of `lists`. A word may have an ending run into it, as
/// in `LOGDIR`.
fn is_made_of(upper_case: &str, lists: &[&str]) -> bool {
    let is_known = |word: &str| lists.iter().any(|list| is_listed(list, word));
    let is_compound = |word: &str| {
        ["PATH", "DIR", "FOLDER", "SIZE", "BYTES", "COUNT"]
            .iter()
            .filter_map(|end| word.strip_suffix(end))
            .any(is_known)
    };
    let stem = upper_case.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_short = stem.len() == 1 || is_listed("SZ DD NM", stem);
    let stem = stem.strip_suffix("_PATH").unwrap_or(stem);
    is_short
        || stem
            .split('_')
            .all(|word| is_known(word) || is_compound(word))
}

/// Whether the name is one such as `DOCKER_SIZE`, or `NPM_CACHE`, which is not what npm calls its
/// own setting.
fn names_amount_or_cache(upper_case: &str) -> bool {
    let words: Vec<&str> = upper_case.split('_').collect();
    let fits = matches!(words[..], [_, "CACHE"])
        || words
            .last()
            .is_some_and(|last| is_listed(AMOUNT_WORDS, last));
    fits && !words.iter().any(|word| is_listed(STEERING_WORDS, word))
}

/// Whether a script may set `name` to anything.
pub fn is_plain_variable(name: &str) -> bool {
    // Programs read names in capitals, and Windows has some that start with one, such as `ComSpec`.
    if name
        .trim_start_matches('_')
        .starts_with(|letter: char| letter.is_ascii_uppercase())
    {
        let name = name.to_ascii_uppercase();
        let is_ordinary =
            is_made_of(&name, &[PLAIN_WORDS, OWN_WORDS]) || names_amount_or_cache(&name);
        return is_ordinary && !is_open_variable(&name);
    }
    let name = &name.to_ascii_lowercase();
    !is_listed(STEERING_NAMES, name)
        && !STEERING_STARTS.iter().any(|start| name.starts_with(start))
        && !STEERING_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Whether `name=value` only changes how output looks, so that any program may be given it.
pub fn only_affects_display(name: &str, value: &Value) -> bool {
    let Some(value) = value.literal() else {
        return false;
    };
    let is_word = value
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || "_-+.".contains(letter));
    match name {
        // In other encodings a backslash can be half of a character, and the shell would read
        // quotes differently.
        "LANG" | "LC_ALL" | "LC_COLLATE" | "LC_NUMERIC" | "LC_TIME" | "LC_MESSAGES"
        | "LC_CTYPE" => {
            matches!(value, "C" | "POSIX")
                || (is_word && (value.ends_with(".UTF-8") || value.ends_with(".utf8")))
        }
        "PAGER" | "GIT_PAGER" | "SYSTEMD_PAGER" => matches!(value, "" | "cat"),
        "COLUMNS"
        | "NO_COLOR"
        | "GIT_OPTIONAL_LOCKS"
        | "HOMEBREW_NO_AUTO_UPDATE"
        | "HOMEBREW_NO_ANALYTICS" => value.bytes().all(|byte| byte.is_ascii_digit()),
        "TZ" | "LANGUAGE" | "BLOCKSIZE" | "BLOCK_SIZE" | "TIME_STYLE" => is_word,
        _ => false,
    }
}

/// Returns what is known of the inherited variable `name`. No command may set those in the lists,
/// so they hold what the person's own profile put there.
pub fn inherited(name: &str) -> Piece {
    if is_listed(NUMBER_VARIABLES, name) {
        Piece::Number
    } else if is_listed(FOLDER_VARIABLES, name) {
        Piece::Folder
    } else {
        Piece::Unknown
    }
}
