/* Preloaded into the authority by power_cut.py. At each fsync it copies what that call makes
 * durable into the folder $DURABLE: a file's bytes, or a folder's names, under the inode's number. */
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

/* Nothing that these open is closed. Closing a file would drop SQLite's locks on it, and an open
 * file keeps its inode's number from being used again. */
static void copy_names(const char *folder, FILE *copy) {
    DIR *listing = opendir(folder);
    struct stat found;
    for (struct dirent *entry; (entry = readdir(listing));) {
        int held = openat(dirfd(listing), entry->d_name, O_PATH);
        if (held >= 0 && fstat(held, &found) == 0 && S_ISREG(found.st_mode))
            fprintf(copy, "%lu %s\n", (unsigned long)found.st_ino, entry->d_name);
    }
}

static void copy_bytes(const char *file, FILE *copy) {
    static char block[65536];
    int source = open(file, O_RDONLY);
    if (source < 0) abort();
    for (ssize_t size; (size = read(source, block, sizeof block)) > 0;) fwrite(block, 1, size, copy);
}

int fsync(int descriptor) {
    char source[64], draft[4096], target[4096];
    struct stat found;
    if (fstat(descriptor, &found)) return -1;
    snprintf(source, sizeof source, "/proc/self/fd/%d", descriptor);
    snprintf(draft, sizeof draft, "%s/draft", getenv("DURABLE"));
    snprintf(target, sizeof target, "%s/%lu", getenv("DURABLE"), (unsigned long)found.st_ino);
    pthread_mutex_lock(&turn);
    FILE *copy = fopen(draft, "w");
    if (!copy) abort();
    (S_ISDIR(found.st_mode) ? copy_names : copy_bytes)(source, copy);
    if (fclose(copy) || rename(draft, target)) abort();
    pthread_mutex_unlock(&turn);
    return 0;
}

int fdatasync(int descriptor) { return fsync(descriptor); }
