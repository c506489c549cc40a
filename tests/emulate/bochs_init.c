/* The first process of the guest that run-in-bochs boots: runs /job and reports its status. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/io.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

static int open_raw_terminal(const char *path) {
    struct termios settings;
    int fd = open(path, O_RDWR | O_NOCTTY | O_CLOEXEC);
    tcgetattr(fd, &settings);
    cfmakeraw(&settings);
    cfsetspeed(&settings, B115200);
    tcsetattr(fd, TCSANOW, &settings);
    return fd;
}

static char *read_field(FILE *file) {
    char *field = NULL;
    size_t capacity = 0;
    return getdelim(&field, &capacity, 0, file) < 0 ? NULL : field;
}

static void run_job(void) {
    static char *argv[4096];
    FILE *job = fopen("/job", "re");
    char *field;
    clearenv();
    if (chdir(read_field(job)))
        _exit(125);
    while (*(field = read_field(job)))
        putenv(field);
    for (int i = 0; i < 4095 && (field = read_field(job)); i++)
        argv[i] = field;
    execv(argv[0], argv);
    perror(argv[0]);
    _exit(127);
}

int main(void) {
    mount("dev", "/dev", "devtmpfs", 0, NULL);
    mount("proc", "/proc", "proc", 0, NULL);
    mount("sys", "/sys", "sysfs", 0, NULL);
    int out = open_raw_terminal("/dev/ttyS1"), result = open_raw_terminal("/dev/ttyS2"), status;
    pid_t pid = fork();
    if (pid == 0) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), 0);
        dup2(out, 1);
        dup2(out, 2);
        run_job();
    }
    if (waitpid(pid, &status, 0) == pid) {
        tcdrain(out);
        dprintf(result, "%d\n", WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
        tcdrain(result);
    }
    ioperm(0x8900, 1, 1); /* Bochs quits when this word is written to this port. */
    for (const char *p = "Shutdown"; *p; p++)
        outb(*p, 0x8900);
}
