/// Small wrappers of the operating system.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <ctime>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "epitome/core/error.hpp"
#include "io/files.hpp"

namespace epitome::experiments {

/// An open file. If opening fails it is false, and errno has the cause.
class Descriptor {
public:
    Descriptor(io::Path const& path, int flags)
        : number_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor const&) = delete;
    Descriptor& operator=(Descriptor const&) = delete;
    ~Descriptor() {
        if (number_ >= 0) {
            close(number_);
        }
    }

    explicit operator bool() const { return number_ >= 0; }
    [[nodiscard]] int number() const { return number_; }

private:
    int number_;
};

/// Forces a file's new name to disk. Throws EnvironmentError if that fails, but not where it cannot
/// be asked for: some file systems do not sync folders, and some folders may only be written to.
inline void sync_folder_of(io::Path const& file) {
    auto const path = std::filesystem::absolute(file).parent_path();
    Descriptor const folder(path, O_RDONLY);
    if (folder ? fsync(folder.number()) != 0 && errno != EINVAL && errno != ENOTSUP
               : errno != EACCES) {
        std::string const cause = std::strerror(errno);
        throw EnvironmentError("cannot sync the folder " + path.string() + ": " + cause);
    }
}

/// A thread that calls `action`, which must not throw, after each `period` until it is destroyed.
[[nodiscard]] inline std::jthread every(std::chrono::milliseconds period,
                                        std::function<void()> action) {
    return std::jthread([period, action = std::move(action)](std::stop_token const& stop) {
        std::mutex mutex;
        std::condition_variable_any alarm;
        std::unique_lock lock(mutex);
        while (!alarm.wait_for(lock, stop, period, [&] { return stop.stop_requested(); })) {
            action();
        }
    });
}

[[nodiscard]] inline std::string host_name() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

/// The processor time that the calling thread has used.
[[nodiscard]] inline double thread_seconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace epitome::experiments
