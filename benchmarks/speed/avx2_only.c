// Preloaded, this hides AVX-512, VNNI and AMX from a process, so that its libraries choose their AVX2 code.
// Linux can make the CPUID instruction fault; the handler runs it, and clears those bits of the answer.
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// In leaf 7.
static const unsigned HIDDEN_EBX = 3u << 16 | 1u << 21 | 7u << 26 | 3u << 30;
static const unsigned HIDDEN_ECX = 1u << 1 | 1u << 6 | 3u << 11 | 1u << 14;
static const unsigned HIDDEN_EDX = 3u << 2 | 1u << 8 | 15u << 22;

static long allow_cpuid(int allowed) { return syscall(SYS_arch_prctl, ARCH_SET_CPUID, allowed); }

static void on_fault(int number, siginfo_t *info, void *context) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  if (info->si_code != SI_KERNEL || memcmp((void *)registers[REG_RIP], "\x0f\xa2", 2)) {
    signal(number, SIG_DFL);  // a real fault, which will now happen again
    return;
  }
  unsigned leaf = registers[REG_RAX], part = registers[REG_RCX], a, b, c, d;
  allow_cpuid(1);
  __cpuid_count(leaf, part, a, b, c, d);
  allow_cpuid(0);
  if (leaf == 7 && part == 0) b &= ~HIDDEN_EBX, c &= ~HIDDEN_ECX, d &= ~HIDDEN_EDX;
  if (leaf == 7 && part == 1) a = b = c = d = 0;  // AVX-VNNI, and all that is newer
  registers[REG_RAX] = a, registers[REG_RBX] = b, registers[REG_RCX] = c, registers[REG_RDX] = d;
  registers[REG_RIP] += 2;
}

__attribute__((constructor)) static void hide(void) {
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
  if (allow_cpuid(0)) {
    perror("this processor cannot make CPUID fault");
    _exit(1);
  }
}
