//! PowerShell's cmdlets for files, pipelines and output.
//!
//! A row lists parameters in the order in which a short prefix picks them.

use crate::shell::programs::SCRIPT_BLOCK;
use crate::shell::programs::options::is_listed;
use crate::shell::programs::reader::Operands::{Contents, Names, Only, Pattern, Text};
use crate::shell::programs::reader::{Reader, reads};

/// Whether `word` is a script block or a harmless member. No other may be named, because
/// `ForEach-Object Delete` calls a method.
fn is_block_or_property(word: &str) -> bool {
    let properties = "name fullname basename extension directoryname length size count sum free \
        used root path hash group lastwritetime displayname installlocation sizeremaining \
        freespace line value tostring trim creationtime lastaccesstime directory parent attributes \
        mode linktype target deviceid driveletter filesize totalsize average maximum minimum key \
        keys values packagefullname";
    word == SCRIPT_BLOCK || is_listed(properties, &word.to_ascii_lowercase())
}

fn is_record_type(kind: &str) -> bool {
    is_listed("psobject pscustomobject", &kind.to_ascii_lowercase())
}

/// Whether making an object of this type changes nothing.
fn is_inert_type(kind: &str) -> bool {
    let kinds = "collections.arraylist collections.generic.list[object] \
        collections.generic.list[string] io.driveinfo io.directoryinfo io.fileinfo \
        security.principal.windowsprincipal scripting.filesystemobject shell.application";
    is_listed(
        kinds,
        kind.to_ascii_lowercase().trim_start_matches("system."),
    )
}

/// Starts a row for a cmdlet whose arguments may be paths, of which no contents are shown.
pub const fn cmdlet(names: &'static str, parameters: &'static str) -> Reader {
    reads(names).parameters(parameters).takes(Names)
}

/// Starts a row for a cmdlet whose arguments are never paths.
const fn text_cmdlet(names: &'static str, parameters: &'static str) -> Reader {
    cmdlet(names, parameters).takes(Text)
}

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    // Files.
    cmdlet("get-childitem",
        "-Path= -LiteralPath= -Filter= -Force -File -Recurse -ReadOnly -Depth= -Directory -Name \
        -Include= -Exclude= -Hidden -Attributes= -ad -af -ah -ar -as -s -System -FollowSymlink")
        .examples("Get-ChildItem ~ -r -fo -ea 0",
            &["Get-ChildItem -OutVariable PSDefaultParameterValues"]),
    cmdlet("get-item", "-Path= -LiteralPath= -Filter= -Force -Include= -Exclude= -Stream=")
        .examples("Get-Item -Force .", &["Get-Item a -Credential b"]),
    cmdlet("get-itemproperty get-itempropertyvalue", "-Path= -LiteralPath= -Name=")
        .examples("Get-ItemProperty . -Name Mode", &["Get-ItemProperty a -pv b"]),
    cmdlet("test-path",
        "-Path= -PathType= -LiteralPath= -IsValid -OlderThan= -NewerThan= -Filter= -Include= \
        -Exclude=")
        .examples("Test-Path a -PathType Leaf", &["Test-Path a -ev b"]),
    cmdlet("resolve-path", "-Path= -LiteralPath= -Relative")
        .examples("Resolve-Path .", &["Resolve-Path -ov a"]),
    cmdlet("convert-path get-acl", "-Path= -LiteralPath=")
        .examples("Convert-Path .", &["Get-Acl -ov a"]),
    cmdlet("join-path", "-Path= -ChildPath= -Resolve")
        .examples("Join-Path ~ a", &["Join-Path a b -ov c"]),
    cmdlet("split-path",
        "-Path= -Parent -Leaf -LeafBase -Qualifier -NoQualifier -Extension -LiteralPath= \
        -IsAbsolute")
        .examples("Split-Path a/b -Leaf", &["Split-Path a -ov b"]),
    cmdlet("get-filehash", "-Path= -LiteralPath= -Algorithm=")
        .examples("Get-FileHash a -Algorithm MD5", &["Get-FileHash -InputStream $a"]),
    cmdlet("get-content",
        "-Path< -LiteralPath< -TotalCount= -Tail= -Head= -First= -Last= -Raw -Encoding= \
        -ReadCount= -Wait")
        .takes(Contents)
        .examples("Get-Content a.log -Tail 5", &["Get-Content a,.env", "Get-Content $a",
            "$a | Get-Content"]),
    cmdlet("import-csv", "-Path< -LiteralPath< -Delimiter= -Encoding=")
        .takes(Contents)
        .examples("Import-Csv a.log", &["Import-Csv a.pem"]),
    cmdlet("select-string",
        "-Path< -Pattern! -LiteralPath< -SimpleMatch -NotMatch -CaseSensitive -Context= -List \
        -Quiet -AllMatches -Encoding=")
        .takes(Pattern)
        .examples("Select-String .env a.log", &["Select-String -Path a,.env b",
            "Select-String a -InputObject $b"]),
    cmdlet("set-location push-location", "-Path= -LiteralPath=")
        .examples("Set-Location ~", &["Set-Location -ov a"]),
    cmdlet("get-location pop-location clear-host out-null", "")
        .examples("Get-Location", &["Get-Location -ov a"]),
    // No `-WhatIf` has a row: with it, `Remove-Item` in PowerShell 7.6 still removes a link to a
    // folder.

    // The pipeline.
    cmdlet("foreach-object", "-Process -Begin -End -MemberName")
        .takes(Only(is_block_or_property))
        .examples("1 | ForEach-Object -Begin { 0 } { $_ }", &["ForEach-Object Delete",
            "ForEach-Object Del*", "ForEach-Object $a", "ForEach-Object -Parallel { 1 }"]),
    text_cmdlet("where-object",
        "-FilterScript= -Property= -Value= -EQ -NE -GT -GE -LT -LE -Like -NotLike -Match -NotMatch \
        -Contains -NotContains -In -NotIn -Not -CEQ -CNE -CLike -CMatch -Is -IsNot -CNotLike \
        -CNotMatch")
        .examples("1 | Where-Object Length -gt 1GB", &["Where-Object { rm a }"]),
    cmdlet("select-object",
        "-Property= -First= -Last= -Skip= -SkipLast= -ExpandProperty= -ExcludeProperty= -Unique \
        -Index=")
        .examples("1 | Select-Object @{ n = 'a'; e = { $b = 1; $b } }",
            &["Select-Object -InputObject { 1 }"]),
    cmdlet("sort-object", "-Property= -Descending -Unique -Top= -Bottom= -CaseSensitive -Stable")
        .examples("1 | Sort-Object { $_ } -desc", &["Sort-Object { $_.Delete() }"]),
    cmdlet("group-object", "-Property= -NoElement -AsHashTable -AsString -CaseSensitive")
        .examples("1 | Group-Object -NoElement", &["Group-Object -ov a"]),
    cmdlet("measure-object",
        "-Property= -Sum -Average -Maximum -Minimum -Line -Word -Character -AllStats \
        -StandardDeviation -IgnoreWhiteSpace")
        .examples("1 | Measure-Object -Sum", &["Measure-Object -ov a"]),
    cmdlet("measure-command", "-Expression=")
        .examples("Measure-Command { 1 }", &["Measure-Command { rm a }"]),
    cmdlet("compare-object",
        "-ReferenceObject= -DifferenceObject= -Property= -IncludeEqual -ExcludeDifferent -PassThru \
        -CaseSensitive")
        .examples("Compare-Object 1 2", &["Compare-Object 1 2 -ov a"]),
    cmdlet("get-unique", "-AsString").examples("1 | Get-Unique", &["Get-Unique -ov a"]),
    cmdlet("get-member", "-Name= -MemberType=")
        .examples("1 | Get-Member -MemberType Property", &["Get-Member -ov a"]),
    cmdlet("new-timespan", "-Start= -End= -Days= -Hours= -Minutes= -Seconds=")
        .examples("New-TimeSpan -Days 30", &["New-TimeSpan -ov a"]),
    reads("new-object")
        .parameters("-TypeName -ComObject -ArgumentList=")
        .takes(Only(is_inert_type))
        .examples("New-Object Collections.Generic.List[string]", &["New-Object IO.StreamWriter a",
            "New-Object $a"]),
    // On any other type, `-Property` sets properties and calls methods.
    reads("new-object")
        .parameters("-TypeName -Property=")
        .takes(Only(is_record_type))
        .examples("New-Object PSObject -Property @{ a = 1 }",
            &["New-Object IO.FileInfo -Arg a -Prop @{ Delete = @() }"]),

    // Output.
    cmdlet("format-table",
        "-Property= -AutoSize -Wrap -HideTableHeaders -GroupBy= -Force -RepeatHeader")
        .examples("1 | Format-Table -a", &["Format-Table -ov a"]),
    cmdlet("format-list format-wide", "-Property= -GroupBy= -Force -Column= -AutoSize")
        .examples("1 | Format-List *", &["Format-List -ov a"]),
    cmdlet("out-string", "-Width= -Stream -NoNewline")
        .examples("1 | Out-String -Width 200", &["Out-String -ov a"]),
    text_cmdlet("out-host out-default write-information", "")
        .examples("1 | Out-Host", &["Out-Host -ov a"]),
    text_cmdlet("write-warning write-verbose write-error", "-Message=")
        .examples("Write-Warning -Message a", &["Write-Error a -ev b"]),
    text_cmdlet("write-progress",
        "-Activity= -Status= -PercentComplete= -CurrentOperation= -Completed -Id=")
        .examples("Write-Progress -Activity a -Completed", &["Write-Progress a -ov b"]),
    text_cmdlet("write-output", "-InputObject=")
        .examples("Write-Output '-ov' a", &["Write-Output 1 -ov a"]),
    text_cmdlet("write-host", "-Object= -ForegroundColor= -BackgroundColor= -NoNewline -Separator=")
        .examples("Write-Host a -f Red", &["Write-Host a -iv b"]),
    cmdlet("convertto-json", "-InputObject= -Depth= -Compress -AsArray")
        .examples("1 | ConvertTo-Json", &["ConvertTo-Json -ov a"]),
    cmdlet("convertto-csv", "-NoTypeInformation -Delimiter=")
        .examples("1 | ConvertTo-Csv", &["ConvertTo-Csv -ov a"]),
    cmdlet("convertfrom-json convertfrom-csv", "")
        .examples("'1' | ConvertFrom-Json", &["ConvertFrom-Csv -ov a"]),
];
