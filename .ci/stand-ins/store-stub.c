/* Behaves as the python.exe that Windows ships in WindowsApps, when no Python is installed. */
#include <stdio.h>

int main(void) {
    fputs("Python was not found; install it from the Microsoft Store.\n", stderr);
    return 9009;
}
