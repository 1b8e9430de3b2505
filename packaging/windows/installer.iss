; Inno Setup 6.3 or later. build_app.py passes Version and the output's name.

[Setup]
AppId=app.pdfvision.Viewer
AppName=pdfvision
AppVersion={#Version}
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
DefaultDirName={autopf}\pdfvision
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
SolidCompression=yes
UninstallDisplayIcon={app}\pdfvision-gui.exe
WizardStyle=modern

[Files]
Source: "..\..\dist\pdfvision\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\pdfvision"; Filename: "{app}\pdfvision-gui.exe"

; Offers the viewer under "Open with", and leaves the default reader as it is.
[Registry]
Root: HKA; Subkey: "Software\Classes\.pdf\OpenWithProgids"; ValueType: string; ValueName: "pdfvision.pdf"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\pdfvision.pdf"; ValueType: string; ValueData: "PDF document"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\pdfvision.pdf\shell\open\command"; ValueType: string; ValueData: """{app}\pdfvision-gui.exe"" ""%1"""

[Run]
Filename: "{app}\pdfvision-gui.exe"; Parameters: "--sample"; Description: "Open the sample"; Flags: postinstall nowait skipifsilent
