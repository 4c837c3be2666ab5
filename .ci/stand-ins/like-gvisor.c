/* Runs a command with the system calls refused that gVisor, or a container under it, lacks. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define REFUSE(value, error) \
    BPF_JUMP(BPF_JMP | BPF_JEQ, value, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | error)

int main(int count, char **words) {
    struct sock_filter filter[] = {
        LOAD(nr),
        REFUSE(SYS_landlock_create_ruleset, ENOSYS),
        REFUSE(SYS_setfsuid, ENOSYS),
        REFUSE(SYS_setfsgid, ENOSYS),
        REFUSE(SYS_unshare, EPERM),
        REFUSE(SYS_mount, EPERM),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_prctl, 0, 3),
        LOAD(args[0]),
        REFUSE(PR_SET_CHILD_SUBREAPER, EINVAL),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
    if (count > 1 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0) {
        execvp(words[1], words + 1);
    }
    perror("like-gvisor");
    return 125;
}
