#include "storage/lock.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <thread>

#include <fmt/format.h>

#include "epitome/core/error.hpp"
#include "system/system.hpp"

namespace epitome::experiments {
namespace {

using namespace std::chrono_literals;

constexpr auto beat_period = 500ms;
constexpr auto longest_silence = 3s;
constexpr auto poll_period = 50ms;
/// A killed holder keeps its kernel lock until its memory is released.
constexpr auto time_to_die = 500ms;

enum class KernelLock { free, taken, unsupported };

io::Path lock_path(io::Path const& results) {
    return results.string() + ".lock";
}

/// "host process count". Opens the file anew, as NFS shows others' writes only then.
std::string read_note(io::Path const& path) {
    std::string note;
    std::getline(std::ifstream(path), note);
    return note;
}

/// With F_OFD_SETLK it takes the lock if that is free; with F_OFD_GETLK it only looks.
KernelLock kernel_lock(Descriptor const& file, int command) {
    struct flock request {};
    request.l_type = F_WRLCK;
    if (fcntl(file.number(), command, &request) != 0) {
        return errno == EAGAIN || errno == EACCES ? KernelLock::taken : KernelLock::unsupported;
    }
    return command == F_OFD_GETLK && request.l_type != F_UNLCK ? KernelLock::taken
                                                               : KernelLock::free;
}

/// Whether the process that wrote a note on this host still exists, even if it is suspended.
bool writer_exists(std::string const& note) {
    pid_t const process = std::atoi(note.substr(note.find(' ')).c_str());
    return process > 0 && (kill(process, 0) == 0 || errno == EPERM);
}

bool has_living_holder(io::Path const& path, KernelLock lock) {
    auto const note = read_note(path);
    bool const is_local = note.starts_with(host_name() + ' ');
    if (lock == KernelLock::taken && is_local && writer_exists(note)) {
        return true;
    }
    if ((lock == KernelLock::free && is_local) || (lock != KernelLock::taken && note.empty())) {
        return false;
    }
    for (auto waited = 0ms; waited < longest_silence; waited += poll_period) {
        std::this_thread::sleep_for(poll_period);
        if (auto const now = read_note(path); now != note) {
            return !now.empty();
        }
    }
    return false;
}

/// False once a holder that ended has removed the file.
bool is_at(Descriptor const& file, io::Path const& path) {
    struct stat opened {};
    struct stat named {};
    return fstat(file.number(), &opened) == 0 && stat(path.c_str(), &named) == 0 &&
           opened.st_ino == named.st_ino;
}

[[noreturn]] void refuse_second_run(io::Path const& results) {
    auto const note = read_note(lock_path(results));
    throw InputError({results.string()},
                     fmt::format("another run is writing it (host and process: {}). Wait for that "
                                 "run, or name another output",
                                 note.substr(0, note.rfind(' '))));
}

[[noreturn]] void refuse_unwritable(io::Path const& results) {
    int const cause = errno;
    auto const message = fmt::format("cannot write {}: {}", results.string(), std::strerror(cause));
    if (cause == ENOSPC || cause == EDQUOT) {
        throw EnvironmentError(message);
    }
    throw InputError(message);
}

}  // namespace

void Lock::acquire(io::Path const& results) {
    for (auto waited = 0ms;; waited += poll_period) {
        if (!file_.emplace(path_, O_RDWR | O_CREAT)) {
            refuse_unwritable(results);
        }
        auto const lock = kernel_lock(*file_, F_OFD_SETLK);
        if (lock == KernelLock::taken && waited < time_to_die) {
            std::this_thread::sleep_for(poll_period);
        } else if (has_living_holder(path_, lock)) {
            refuse_second_run(results);
        } else if (!is_at(*file_, path_)) {
            continue;
        } else if (lock != KernelLock::taken) {
            return;
        } else if (unlink(path_.c_str()) != 0) {  // A dead holder's lock goes with its file.
            refuse_unwritable(results);
        }
    }
}

bool Lock::is_ours() const {
    return read_note(path_).starts_with(holder_);
}

bool Lock::beat() {
    auto const note = fmt::format("{}{}\n", holder_, ++count_);
    return pwrite(file_->number(), note.data(), note.size(), 0) == std::ssize(note);
}

Lock::Lock(io::Path const& results)
    : path_(lock_path(results)), holder_(fmt::format("{} {} ", host_name(), getpid())) {
    acquire(results);
    if (!beat()) {
        int const cause = errno;
        unlink(path_.c_str());
        errno = cause;
        refuse_unwritable(results);
    }
    heartbeat_ = every(beat_period, [this] {
        if (is_ours() && beat()) {
            fdatasync(file_->number());
        }
    });
}

Lock::~Lock() {
    heartbeat_ = {};
    if (is_ours()) {
        unlink(path_.c_str());
    }
}

void Lock::verify() const {
    if (!is_ours()) {
        throw EnvironmentError(fmt::format(
            "{} was removed or taken over by another run, so this one leaves the results alone",
            path_.string()));
    }
}

bool Lock::is_held(io::Path const& results) {
    auto const path = lock_path(results);
    Descriptor const file(path, O_RDONLY);
    return file && has_living_holder(path, kernel_lock(file, F_OFD_GETLK));
}

}  // namespace epitome::experiments
