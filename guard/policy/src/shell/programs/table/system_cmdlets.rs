//! PowerShell's cmdlets for the state of the system: its disks, software, services and logs.

use super::cmdlets::cmdlet;
use crate::shell::programs::options::is_listed;
use crate::shell::programs::reader::Operands::{Names, Only};
use crate::shell::programs::reader::{Reader, reads};

/// The `Win32_` classes that may be asked for. `Win32_Product` is left out, because asking for it
/// makes Windows Installer check and repair every package.
const INVENTORY_CLASSES: &str = "logicaldisk volume diskdrive diskpartition operatingsystem \
    computersystem pagefile pagefileusage pagefilesetting shadowcopy shadowstorage userprofile \
    process service quickfixengineering startupcommand installedwin32program installedstoreprogram \
    mappedlogicaldisk physicalmemory diskquota quotasetting mountpoint logicaldisktopartition \
    diskdrivetodiskpartition osrecoveryconfiguration perfformatteddata_perfdisk_logicaldisk \
    perfformatteddata_perfdisk_physicaldisk";

/// Whether this is an allowed class, or a query of one.
fn is_inventory_class(class_or_query: &str) -> bool {
    let text = class_or_query.to_ascii_lowercase();
    let words: Vec<&str> = text.split_whitespace().collect();
    let class = match words[..] {
        [class] => class,
        ["select", ref rest @ ..] => {
            let columns = rest.iter().take_while(|word| is_column(word)).count();
            match rest[columns..] {
                ["from", class] | ["from", class, "where", ..] => class,
                _ => return false,
            }
        }
        _ => return false,
    };
    class == "cim_logicaldisk"
        || class
            .strip_prefix("win32_")
            .is_some_and(|class| is_listed(INVENTORY_CLASSES, class))
}

fn is_column(word: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || ",*".contains(letter);
    word != "from" && word.chars().all(is_plain)
}

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    cmdlet("get-psdrive", "-Name= -PSProvider=")
        .examples("Get-PSDrive -PSProvider FileSystem", &["Get-PSDrive -ov a"]),
    cmdlet("get-date",
        "-Date= -Format= -UFormat= -Year= -Month= -Day= -Hour= -Minute= -Second= -UnixTimeSeconds= \
        -DisplayHint=")
        .examples("Get-Date -Format s", &["Get-Date -ov a"]),
    cmdlet("start-sleep", "-Seconds= -Milliseconds=")
        .examples("Start-Sleep 0", &["Start-Sleep -ov a"]),
    cmdlet("get-process", "-Name= -Id= -IncludeUserName -Module")
        .examples("Get-Process a*", &["Get-Process -cn a"]),
    cmdlet("get-service", "-Name= -DisplayName=")
        .examples("Get-Service wuauserv", &["Get-Service -ComputerName a"]),
    // Of a script it returns the text too.
    cmdlet("get-command", "-Name -All -CommandType= -Module -ListImported -Type=")
        .takes(Only(|name|!name.contains(['\\', '/'])))
        .examples("Get-Command git", &["Get-Command -ArgumentList a", "Get-Command ./notes.ps1"]),
    cmdlet("get-module", "-Name= -ListAvailable")
        .examples("Get-Module -ListAvailable", &["Get-Module -PSSession $a"]),
    cmdlet("get-alias get-host get-culture get-executionpolicy get-uptime get-computerinfo \
        get-hotfix get-computerrestorepoint get-installedmodule get-localuser \
        get-deliveryoptimizationstatus get-deliveryoptimizationperfsnap \
        get-deliveryoptimizationperfsnapthismonth get-windowsreservedstoragestate get-mmagent \
        get-smbshare get-smbmapping get-smbopenfile get-psprovider get-timezone get-appxvolume \
        get-vm get-startapps", "")
        .takes(Only(|name|!name.contains(['\\', '.'])))
        .examples("Get-Alias gci", &["Get-HotFix -ComputerName a"]),
    reads("get-ciminstance")
        .parameters("-ClassName -Query -Filter= -Property= -Namespace=")
        .takes(Only(is_inventory_class))
        .examples("Get-CimInstance Win32_LogicalDisk -Filter 'DriveType=3'",
            &["Get-CimInstance Win32_Product",
            "Get-CimInstance -Query 'select a, b from Win32_Product'"]),
    reads("get-wmiobject")
        .parameters("-Class -Query -Filter= -Property= -Namespace=")
        .takes(Only(is_inventory_class))
        .examples("Get-WmiObject -Query 'select * from Win32_Volume'",
            &["Get-WmiObject Win32_Volume -ComputerName a"]),
    // Not `Get-BitLockerVolume`, whose result holds the recovery password.
    cmdlet("get-volume get-partition get-disk get-physicaldisk get-partitionsupportedsize \
        get-storagepool get-vhd get-storagereliabilitycounter get-virtualdisk get-diskimage \
        get-dedupstatus",
        "-DriveLetter= -DiskNumber= -Number= -FileSystemLabel= -FriendlyName= -Path=")
        .examples("Get-Volume -DriveLetter C", &["Get-Volume -CimSession a",
            "Get-BitLockerVolume"]),
    reads("get-volume get-partition get-disk get-physicaldisk get-partitionsupportedsize \
        get-storagepool get-virtualdisk get-diskimage get-storagetier get-storagetiersupportedsize \
        get-storagesubsystem get-storagejob get-storagereliabilitycounter \
        get-volumecorruptioncount get-supportedfilesystems get-dedupstatus get-dedupvolume \
        get-dedupjob get-dedupmetadata get-dedupschedule get-dedupproperties \
        measure-dedupfilemetadata get-fsrmquota")
        .whole_parameters("-DriveLetter= -DiskNumber= -Number= -PartitionNumber= -FileSystemLabel= \
            -FriendlyName= -Path= -FilePath= -ImagePath= -DevicePath= -UniqueId= -ObjectId= \
            -SerialNumber= -Volume= -VolumeId= -Partition= -Disk= -PhysicalDisk= -StoragePool= \
            -VirtualDisk= -InputObject= -CanPool= -IsPrimordial= -HealthStatus= -Usage= \
            -MediaType= -ResiliencySettingName= -Type= -Name=")
        .takes(Names)
        .examples("Get-Partition -DiskNumber 0 -PartitionNumber 1", &["Get-Volume -C host"]),
    reads("get-vm get-vhd test-vhd get-vmharddiskdrive get-vmsnapshot get-vmcheckpoint")
        .takes(Names)
        .whole_parameters("-Name= -VMName= -VM= -Id= -VMId= -Path= -DiskNumber= -SnapshotType= \
            -ControllerType= -ControllerNumber=")
        .examples("Get-VM -VMName a | Get-VMSnapshot", &["Get-VM -ComputerName a", "Get-VM -Co a"]),
    reads("optimize-volume")
        .whole_parameters("-Analyze -DriveLetter=")
        .needs("-Analyze")
        .takes(Names)
        .examples("Optimize-Volume -DriveLetter C -Analyze", &["Optimize-Volume C",
            "Optimize-Volume C -Analyze:$false", "Optimize-Volume C -Analyze -Defrag"]),
    reads("get-counter")
        .whole_parameters("-Counter= -ListSet= -SampleInterval= -MaxSamples= -Continuous")
        .takes(Names)
        .examples(r"Get-Counter '\LogicalDisk(*)\% Free Space'", &[r"Get-Counter '\\host\Memory\*'",
            "Get-Counter -ComputerName a"]),
    reads("get-computerinfo get-alias get-hotfix get-smbshare get-deliveryoptimizationstatus")
        .whole_parameters("-Property= -Name= -Definition= -Exclude= -Id= -PeerInfo")
        .examples("Get-ComputerInfo -Property Os*", &["Get-HotFix -Id a -cn b"]),
    cmdlet("get-appxpackage", "-Name= -AllUsers -Publisher= -PackageTypeFilter= -User= -Volume=")
        .examples("Get-AppxPackage -AllUsers *Xbox*", &["Get-AppxPackage -ov a"]),
    cmdlet("get-package", "-Name= -ProviderName= -AllVersions")
        .examples("Get-Package", &["Get-Package -ForceBootstrap"]),
    cmdlet("get-windowsoptionalfeature get-windowscapability get-windowsdriver \
        get-appxprovisionedpackage", "-Online -FeatureName= -Name=")
        .examples("Get-WindowsDriver -Online", &["Get-WindowsDriver -LogPath a"]),
    cmdlet("get-scheduledtask", "-TaskName= -TaskPath=")
        .examples("Get-ScheduledTask", &["Get-ScheduledTask -AsJob"]),
    cmdlet("get-help", "-Name= -Full -Detailed -Examples -Parameter=")
        .takes(Only(|name|!name.contains(['\\', '/', '.'])))
        .examples("Get-Help Remove-Item -Full", &["Get-Help a -Online"]),
    cmdlet("get-eventlog",
        "-LogName= -List -Newest= -Source= -EntryType= -InstanceId= -After= -Before= -Message=")
        .examples("Get-EventLog -List", &["Get-EventLog -cn a"]),
    cmdlet("get-winevent",
        "-ListLog= -LogName= -MaxEvents= -FilterHashtable= -ProviderName= -Oldest")
        .examples("Get-WinEvent -ListLog *", &["Get-WinEvent -cn a"]),
];
