//! PowerShell's cmdlets. A row lists parameters in the order in which a short prefix picks them.

use crate::shell::programs::SCRIPT_BLOCK;
use crate::shell::programs::options::is_listed;
use crate::shell::programs::reader::Operands::{Contents, Names, Only, Pattern, Text};
use crate::shell::programs::reader::{Reader, reads};

/// `ForEach-Object Delete` calls a method, so only these members may be named.
fn is_block_or_property(word: &str) -> bool {
    let properties = "name fullname basename extension directoryname length size count sum free used root path hash \
        group lastwritetime displayname installlocation sizeremaining freespace line value tostring trim";
    word == SCRIPT_BLOCK || is_listed(properties, &word.to_ascii_lowercase())
}

/// Not `Win32_Product`: asking for it makes Windows Installer check and repair every package.
fn is_inventory_class(class_or_query: &str) -> bool {
    let text = class_or_query.to_ascii_lowercase();
    let class = match text.split_whitespace().collect::<Vec<_>>()[..] {
        [class] | ["select", _, "from", class] | ["select", _, "from", class, "where", ..] => class,
        _ => return false,
    };
    let classes = "logicaldisk volume diskdrive diskpartition operatingsystem computersystem pagefile pagefileusage \
        pagefilesetting shadowcopy shadowstorage userprofile process service quickfixengineering startupcommand \
        installedwin32program installedstoreprogram mappedlogicaldisk physicalmemory";
    class.strip_prefix("win32_").is_some_and(|class| is_listed(classes, class))
}

fn is_record_type(kind: &str) -> bool {
    is_listed("psobject pscustomobject", &kind.to_ascii_lowercase())
}

fn is_inert_type(kind: &str) -> bool {
    let kinds = "collections.arraylist collections.generic.list[object] collections.generic.list[string] \
        io.driveinfo io.directoryinfo io.fileinfo security.principal.windowsprincipal scripting.filesystemobject \
        shell.application";
    is_listed(kinds, kind.to_ascii_lowercase().trim_start_matches("system."))
}

const fn cmdlet(names: &'static str, parameters: &'static str) -> Reader {
    reads(names).parameters(parameters).takes(Names)
}

/// A cmdlet whose arguments are never paths.
const fn text_cmdlet(names: &'static str, parameters: &'static str) -> Reader {
    cmdlet(names, parameters).takes(Text)
}

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    // Files.
    cmdlet("get-childitem", "-Path= -LiteralPath= -Filter= -Force -File -Recurse -ReadOnly -Depth= -Directory -Name \
        -Include= -Exclude= -Hidden -Attributes= -ad -af -ah")
        .examples("Get-ChildItem ~ -r -fo -ea 0", &["Get-ChildItem -OutVariable PSDefaultParameterValues"]),
    cmdlet("get-item", "-Path= -LiteralPath= -Filter= -Force -Include= -Exclude= -Stream=")
        .examples("Get-Item -Force .", &["Get-Item a -Credential b"]),
    cmdlet("get-itemproperty get-itempropertyvalue", "-Path= -LiteralPath= -Name=")
        .examples("Get-ItemProperty . -Name Mode", &["Get-ItemProperty a -pv b"]),
    cmdlet("test-path", "-Path= -PathType= -LiteralPath= -IsValid -OlderThan= -NewerThan=")
        .examples("Test-Path a -PathType Leaf", &["Test-Path a -ev b"]),
    cmdlet("resolve-path convert-path get-acl", "-Path= -LiteralPath=").examples("Resolve-Path .", &["Get-Acl -ov a"]),
    cmdlet("join-path", "-Path= -ChildPath= -Resolve").examples("Join-Path ~ a", &["Join-Path a b -ov c"]),
    cmdlet("split-path", "-Path= -Parent -Leaf -LeafBase -Qualifier -NoQualifier -Extension")
        .examples("Split-Path a/b -Leaf", &["Split-Path a -ov b"]),
    cmdlet("get-filehash", "-Path= -LiteralPath= -Algorithm=")
        .examples("Get-FileHash a -Algorithm MD5", &["Get-FileHash -InputStream $a"]),
    cmdlet("get-content", "-Path< -LiteralPath< -TotalCount= -Tail= -Head= -First= -Last= -Raw -Encoding=")
        .takes(Contents)
        .examples("Get-Content a.log -Tail 5", &["Get-Content a,.env", "Get-Content $a", "$a | Get-Content"]),
    cmdlet("import-csv", "-Path< -LiteralPath< -Delimiter= -Encoding=").takes(Contents)
        .examples("Import-Csv a.log", &["Import-Csv a.pem"]),
    cmdlet("select-string", "-Path< -Pattern! -LiteralPath< -SimpleMatch -NotMatch -CaseSensitive -Context= -List \
        -Quiet -AllMatches -Encoding=").takes(Pattern)
        .examples("Select-String .env a.log", &["Select-String -Path a,.env b", "Select-String a -InputObject $b"]),
    cmdlet("set-location push-location", "-Path= -LiteralPath=").examples("Set-Location ~", &["Set-Location -ov a"]),
    cmdlet("get-location pop-location clear-host out-null", "").examples("Get-Location", &["Get-Location -ov a"]),

    // The pipeline.
    cmdlet("foreach-object", "-Process -Begin -End -MemberName").takes(Only(is_block_or_property))
        .examples("1 | ForEach-Object -Begin { 0 } { $_ }",
            &["ForEach-Object Delete", "ForEach-Object Del*", "ForEach-Object $a", "ForEach-Object -Parallel { 1 }"]),
    text_cmdlet("where-object", "-FilterScript= -Property= -Value= -EQ -NE -GT -GE -LT -LE -Like -NotLike -Match \
        -NotMatch -Contains -NotContains -In -NotIn -Not -CEQ -CNE -CLike -CMatch")
        .examples("1 | Where-Object Length -gt 1GB", &["Where-Object { rm a }"]),
    cmdlet("select-object", "-Property= -First= -Last= -Skip= -SkipLast= -ExpandProperty= -ExcludeProperty= -Unique")
        .examples("1 | Select-Object @{ n = 'a'; e = { $b = 1; $b } }", &["Select-Object -InputObject { 1 }"]),
    cmdlet("sort-object", "-Property= -Descending -Unique -Top= -Bottom= -CaseSensitive")
        .examples("1 | Sort-Object { $_ } -desc", &["Sort-Object { $_.Delete() }"]),
    cmdlet("group-object", "-Property= -NoElement -AsHashTable -AsString")
        .examples("1 | Group-Object -NoElement", &["Group-Object -ov a"]),
    cmdlet("measure-object", "-Property= -Sum -Average -Maximum -Minimum -Line -Word -Character")
        .examples("1 | Measure-Object -Sum", &["Measure-Object -ov a"]),
    cmdlet("measure-command", "-Expression=").examples("Measure-Command { 1 }", &["Measure-Command { rm a }"]),
    cmdlet("compare-object", "-ReferenceObject= -DifferenceObject= -Property= -IncludeEqual -ExcludeDifferent")
        .examples("Compare-Object 1 2", &["Compare-Object 1 2 -ov a"]),
    cmdlet("get-unique get-member", "").examples("1 | Get-Unique", &["Get-Member -ov a"]),
    reads("new-object").parameters("-TypeName -ComObject -ArgumentList=").takes(Only(is_inert_type))
        .examples("New-Object Collections.Generic.List[string]", &["New-Object IO.StreamWriter a", "New-Object $a"]),
    // On any other type, `-Property` sets properties and calls methods.
    reads("new-object").parameters("-TypeName -Property=").takes(Only(is_record_type))
        .examples("New-Object PSObject -Property @{ a = 1 }",
            &["New-Object IO.FileInfo -Arg a -Prop @{ Delete = @() }"]),

    // Output.
    cmdlet("format-table", "-Property= -AutoSize -Wrap -HideTableHeaders -GroupBy=")
        .examples("1 | Format-Table -a", &["Format-Table -ov a"]),
    cmdlet("format-list format-wide", "-Property= -GroupBy= -Force -Column=")
        .examples("1 | Format-List *", &["Format-List -ov a"]),
    cmdlet("out-string", "-Width= -Stream").examples("1 | Out-String -Width 200", &["Out-String -ov a"]),
    text_cmdlet("out-host write-warning write-verbose", "").examples("1 | Out-Host", &["Out-Host -ov a"]),
    text_cmdlet("write-output", "-InputObject=").examples("Write-Output '-ov' a", &["Write-Output 1 -ov a"]),
    text_cmdlet("write-host", "-Object= -ForegroundColor= -BackgroundColor= -NoNewline -Separator=")
        .examples("Write-Host a -f Red", &["Write-Host a -iv b"]),
    cmdlet("convertto-json", "-InputObject= -Depth= -Compress")
        .examples("1 | ConvertTo-Json", &["ConvertTo-Json -ov a"]),
    cmdlet("convertto-csv", "-NoTypeInformation -Delimiter=").examples("1 | ConvertTo-Csv", &["ConvertTo-Csv -ov a"]),
    cmdlet("convertfrom-json convertfrom-csv", "").examples("'1' | ConvertFrom-Json", &["ConvertFrom-Csv -ov a"]),

    // The system.
    cmdlet("get-psdrive", "-Name= -PSProvider=").examples("Get-PSDrive -PSProvider FileSystem", &["Get-PSDrive -ov a"]),
    cmdlet("get-date", "-Date= -Format= -UFormat=").examples("Get-Date -Format s", &["Get-Date -ov a"]),
    cmdlet("start-sleep", "-Seconds= -Milliseconds=").examples("Start-Sleep 0", &["Start-Sleep -ov a"]),
    cmdlet("get-process", "-Name= -Id= -IncludeUserName -Module").examples("Get-Process a*", &["Get-Process -cn a"]),
    cmdlet("get-service", "-Name= -DisplayName=").examples("Get-Service wuauserv", &["Get-Service -ComputerName a"]),
    // Of a script it returns the text too.
    cmdlet("get-command", "-Name -All -CommandType=").takes(Only(|name| !name.contains(['\\', '/'])))
        .examples("Get-Command git", &["Get-Command -ArgumentList a", "Get-Command ./notes.ps1"]),
    cmdlet("get-module", "-Name= -ListAvailable").examples("Get-Module -ListAvailable", &["Get-Module -PSSession $a"]),
    cmdlet("get-alias get-host get-culture get-executionpolicy get-uptime get-computerinfo get-hotfix \
        get-computerrestorepoint get-installedmodule get-localuser get-deliveryoptimizationstatus \
        get-deliveryoptimizationperfsnap get-windowsreservedstoragestate get-mmagent get-smbshare get-smbmapping \
        get-smbopenfile get-psprovider get-timezone get-vm get-startapps", "")
        .takes(Only(|name| !name.contains(['\\', '.']))).examples("Get-Alias gci", &["Get-HotFix -ComputerName a"]),
    reads("get-ciminstance").parameters("-ClassName -Query -Filter= -Property=").takes(Only(is_inventory_class))
        .examples("Get-CimInstance Win32_LogicalDisk -Filter 'DriveType=3'", &["Get-CimInstance Win32_Product"]),
    reads("get-wmiobject").parameters("-Class -Query -Filter= -Property=").takes(Only(is_inventory_class))
        .examples("Get-WmiObject -Query 'select * from Win32_Volume'", &["Get-WmiObject Win32_Volume -ComputerName a"]),
    cmdlet("get-volume get-partition get-disk get-physicaldisk get-partitionsupportedsize get-storagepool \
        get-bitlockervolume get-vhd get-storagereliabilitycounter get-virtualdisk get-diskimage get-dedupstatus",
        "-DriveLetter= -DiskNumber= -Number= -FileSystemLabel= -FriendlyName= -Path=")
        .examples("Get-Volume -DriveLetter C", &["Get-Volume -CimSession a"]),
    cmdlet("get-appxpackage", "-Name= -AllUsers -Publisher= -PackageTypeFilter=")
        .examples("Get-AppxPackage -AllUsers *Xbox*", &["Get-AppxPackage -ov a"]),
    cmdlet("get-package", "-Name= -ProviderName= -AllVersions")
        .examples("Get-Package", &["Get-Package -ForceBootstrap"]),
    cmdlet("get-windowsoptionalfeature get-windowscapability get-windowsdriver get-appxprovisionedpackage",
        "-Online -FeatureName= -Name=").examples("Get-WindowsDriver -Online", &["Get-WindowsDriver -LogPath a"]),
    cmdlet("get-scheduledtask", "-TaskName= -TaskPath=").examples("Get-ScheduledTask", &["Get-ScheduledTask -AsJob"]),
    cmdlet("get-help", "-Name= -Full -Detailed -Examples -Parameter=")
        .takes(Only(|name| !name.contains(['\\', '/', '.'])))
        .examples("Get-Help Remove-Item -Full", &["Get-Help a -Online"]),
    cmdlet("get-eventlog", "-LogName= -List -Newest=").examples("Get-EventLog -List", &["Get-EventLog -cn a"]),
    cmdlet("get-winevent", "-ListLog= -LogName= -MaxEvents=")
        .examples("Get-WinEvent -ListLog *", &["Get-WinEvent -cn a"]),
];
