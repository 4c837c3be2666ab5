/* Behaves as the py launcher: it finds Python through the user's environment, and starts it. */
#include <stdlib.h>
#include <windows.h>

int main(void) {
    const wchar_t *python = _wgetenv(L"INSTALLED_PYTHON");
    STARTUPINFOW start = {.cb = sizeof start};
    PROCESS_INFORMATION child;
    DWORD status = 103;
    if (python && CreateProcessW(python, GetCommandLineW(), NULL, NULL, TRUE, 0, NULL, NULL, &start, &child)) {
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &status);
    }
    return (int)status;
}
