; Additions to Tauri's NSIS installer.

; An update only overwrites, and one version's leftover modules would break the next one's npm.
!macro NSIS_HOOK_PREINSTALL
  ${If} ${FileExists} "$INSTDIR\resources\packaged"
    !insertmacro CheckIfAppIsRunning "$INSTDIR\${MAINBINARYNAME}.exe" "${PRODUCTNAME}"
    !insertmacro CheckIfAppIsRunning "$INSTDIR\makelore-cli.exe" "makelore-cli"
    !insertmacro CheckIfAppIsRunning "$INSTDIR\makelore-memory.exe" "makelore-memory"
    !insertmacro CheckIfAppIsRunning "$INSTDIR\works-square.exe" "works-square"
    RMDir /r "$INSTDIR\resources"
  ${EndIf}
!macroend

; A lab keeps its preset beside the installer, so that one silent command sets a computer up.
!macro NSIS_HOOK_POSTINSTALL
  ${If} ${FileExists} "$EXEDIR\makelore-preset*"
  ${AndIf} $EXEDIR != $INSTDIR
    Delete "$INSTDIR\makelore-preset*"
    CopyFiles /SILENT /FILESONLY "$EXEDIR\makelore-preset*" "$INSTDIR"
  ${EndIf}
!macroend

; Python leaves caches, which the uninstaller does not know.
!macro NSIS_HOOK_POSTUNINSTALL
  RMDir /r "$INSTDIR\resources\python"
  RMDir "$INSTDIR\resources"
  RMDir "$INSTDIR"
!macroend
