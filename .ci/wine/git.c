/* A git.exe for the tests, which runs Linux's git. Wine can start a Linux program, but cannot wait
 * for it or read its output. So a shell script leaves the output and the exit status in files. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <windows.h>

static char folder[MAX_PATH];

static const char *file(const char *name) {
    static char path[2 * MAX_PATH];
    snprintf(path, sizeof path, "%s\\%s", folder, name);
    return path;
}

/* Writes one quoted word for the shell. A path with a drive letter becomes a Linux path. */
static void quote(FILE *script, const char *word) {
    if (word[0] && word[1] == ':') {
        char *(*to_linux)(const WCHAR *) =
            (void *)GetProcAddress(GetModuleHandleA("kernel32"), "wine_get_unix_file_name");
        WCHAR wide[MAX_PATH];
        MultiByteToWideChar(CP_ACP, 0, word, -1, wide, MAX_PATH);
        const char *path = to_linux(wide);
        if (path) word = path;
    }
    fputs(" '", script);
    for (; *word; word++) *word == '\'' ? fputs("'\\''", script) : fputc(*word, script);
    fputc('\'', script);
}

static void relay(const char *name, FILE *to) {
    FILE *from = fopen(file(name), "rb");
    _setmode(_fileno(to), _O_BINARY);
    for (int byte; (byte = fgetc(from)) != EOF;) fputc(byte, to);
    fclose(from);
}

int main(int count, char **arguments) {
    char here[MAX_PATH], temporary[MAX_PATH];
    GetCurrentDirectoryA(MAX_PATH, here);
    GetTempPathA(MAX_PATH, temporary);
    GetTempFileNameA(temporary, "git", 0, folder);
    strcat(folder, ".d");
    CreateDirectoryA(folder, NULL);

    FILE *script = fopen(file("run"), "wb");
    fputs("(cd", script);
    quote(script, here);
    fputs(" && git", script);
    for (int index = 1; index < count; index++) quote(script, arguments[index]);
    fputs(") </dev/null >out 2>err; echo $? >ended; mv ended status\n", script);
    fclose(script);

    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION process;
    char line[] = "sh run";
    if (!CreateProcessA("Z:\\bin\\sh", line, NULL, NULL, FALSE, 0, NULL, folder, &startup, &process))
        return 127;
    FILE *ended;
    while (!(ended = fopen(file("status"), "rb"))) Sleep(5);
    int status = 127;
    fscanf(ended, "%d", &status);
    relay("out", stdout);
    relay("err", stderr);
    return status;
}
