#include "system/child.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"

namespace epitome::experiments {
namespace {

/// The first line that it reads is the child's number, in case that makes a group of its own. A
/// scheduler's signals may reach every process of a job, and must not end the guard first.
constexpr char const* guard_script =
    "trap '' HUP INT TERM USR1 USR2; read child; read end;"
    "[ -z \"$child\" ] || kill -9 -$child $child; [ -z \"$1\" ] || rm -rf -- \"$1\"; kill -9 0";

std::vector<std::string> environment_for(Launch const& launch) {
    std::vector<std::string> entries;
    for (auto* const* entry = environ; *entry != nullptr; ++entry) {
        std::string_view const text = *entry;
        bool const is_launchers = text.starts_with("PMI_") || text.starts_with("PMIX_") ||
                                  (text.starts_with("OMPI_") && !text.starts_with("OMPI_ALLOW_"));
        if (!is_launchers) {
            entries.emplace_back(text);
        }
    }
    if (launch.threads > 0 && std::getenv("OMP_NUM_THREADS") == nullptr) {
        entries.push_back(fmt::format("OMP_NUM_THREADS={}", launch.threads));
    }
    // Else the order of a set of strings, and so a method's answer, would differ between ranks.
    if (std::getenv("PYTHONHASHSEED") == nullptr) {
        entries.emplace_back("PYTHONHASHSEED=0");
    }
    return entries;
}

std::vector<char*> pointers_to(std::vector<std::string> const& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(),
                           [](std::string const& text) { return const_cast<char*>(text.c_str()); });
    return pointers;
}

/// All that a new process needs, made beforehand, as it may not allocate.
struct Start {
    char const* program;
    char* const* words;
    char* const* environment;
    char const* folder;
    std::array<int, channel_descriptor + 1> descriptors;  ///< What becomes 0, 1, 2 and 3, or -1.
    pid_t group;                                          ///< 0 for a group of its own.
    int failure = 0;
};

/// Runs in the new process, which shares the owner's memory until `exec`.
[[noreturn]] void become(Start& start) {
    for (int number = 1; number < NSIG; ++number) {
        std::signal(number, SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    setpgid(0, start.group);
    if (start.group != 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);  // In case the guard is killed along with the owner.
    }
    // First out of the way, as one of them may now have the number that another is to get.
    for (int& descriptor : start.descriptors) {
        descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, channel_descriptor + 1);
    }
    for (int number = 0; number <= channel_descriptor; ++number) {
        dup2(start.descriptors[number], number);
    }
    if (*start.folder == '\0' || chdir(start.folder) == 0) {
        execvpe(start.program, start.words, start.environment);
    }
    start.failure = errno;
    _exit(127);
}

/// It uses vfork, which copies no page tables. A fork would be slow beside large data sets, and is
/// unsafe where MPI has registered memory with the network card. posix_spawn does the same, but
/// cannot change folder in the older C libraries of clusters.
[[gnu::noinline]] pid_t start_process(Start& start) {
    pid_t const id = vfork();  // NOLINT(bugprone-unsafe-functions)
    if (id == 0) {
        become(start);
    }
    return id;
}

pid_t spawn(Launch const& launch, int input, pid_t group) {
    auto const environment = environment_for(launch);
    auto const variables = pointers_to(environment);
    auto const words = pointers_to(launch.command);
    Start start{launch.program.empty() ? words.front() : launch.program.c_str(),
                words.data(),
                variables.data(),
                launch.folder.c_str(),
                {input, launch.output, launch.output, launch.channel},
                group};
    // The owner's handlers must not run in the new process.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t const id = start_process(start);
    int const cause = id < 0 ? errno : start.failure;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (cause != 0) {
        if (id > 0) {
            waitpid(id, nullptr, 0);
        }
        throw EnvironmentError(fmt::format("cannot start {}{}{}: {}", launch.command.front(),
                                           launch.folder.empty() ? "" : " in ",
                                           launch.folder.string(), std::strerror(cause)));
    }
    return id;
}

void pause_for(double seconds) {
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

}  // namespace

std::string Ending::text() const {
    if (WIFEXITED(status)) {
        return fmt::format("ended with status {}", WEXITSTATUS(status));
    }
    int const number = WTERMSIG(status);
    return fmt::format("was killed by signal {} ({}){}", number, strsignal(number),
                       number == SIGKILL ? ", perhaps for lack of memory" : "");
}

Child::Child(Launch const& launch) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw EnvironmentError(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
    }
    Descriptor const guards_end(ends[0]);
    pipe_to_guard_.emplace(ends[1]);
    Descriptor const nothing("/dev/null", O_RDWR);
    guard_ = spawn({.command = {"/bin/sh", "-c", guard_script, "guard", launch.scratch},
                    .output = nothing.number()},
                   guards_end.number(), 0);
    try {
        id_ = spawn(launch, nothing.number(), guard_);
    } catch (...) {
        kill_all();
        throw;
    }
    dprintf(pipe_to_guard_->number(), "%d\n", id_);
}

Child::~Child() {
    kill_all();
}

void Child::kill_all() {
    kill(-guard_, SIGKILL);
    if (id_ > 0) {
        kill(-id_, SIGKILL);
    }
    if (id_ > 0 && !ending_) {
        kill(id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }
    waitpid(guard_, nullptr, 0);
}

bool Child::has_ended() {
    int status = 0;
    rusage usage{};
    if (!ending_ && wait4(id_, &status, WNOHANG, &usage) != 0) {
        ending_ = {status, static_cast<double>(usage.ru_maxrss) * 1024 / 1e6};
    }
    return ending_.has_value();
}

Ending Child::wait(Execution const& execution) {
    constexpr double longest_pause = 0.01;
    // The pauses grow with the time so far, so a command's seconds are at most 1% too long.
    for (Stopwatch const clock; !has_ended();) {
        report_progress(execution, 0);
        pause_for(std::clamp(clock.seconds() / 100, 1e-4, longest_pause));
    }
    // A scheduler's request to stop may reach the child before the rank. That is no failure.
    int const number = WIFSIGNALED(ending_->status) ? WTERMSIG(ending_->status) : 0;
    bool const may_be_stop = number == SIGTERM || number == SIGINT || number == SIGUSR1;
    for (Stopwatch const clock; may_be_stop && clock.seconds() < 1; pause_for(longest_pause)) {
        report_progress(execution, 0);
    }
    return *ending_;
}

}  // namespace epitome::experiments
