/* Behaves as the py launcher: it finds Python through the user's environment, and starts it. */
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

int main(void) {
    const wchar_t *python = _wgetenv(L"INSTALLED_PYTHON");
    const wchar_t *arguments = wcschr(wcsstr(GetCommandLineW(), L"py.exe"), L' ');
    wchar_t line[4096];
    STARTUPINFOW start = {.cb = sizeof start};
    PROCESS_INFORMATION child;
    DWORD status = 103;
    if (python && arguments && swprintf(line, 4096, L"\"%ls\"%ls", python, arguments) > 0 &&
        CreateProcessW(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child)) {
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &status);
    }
    return (int)status;
}
