#include "parallel/launch.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>

#include <fmt/format.h>

#include "core/text.hpp"

namespace epitome::parallel {
namespace {

/// The number in the first of these variables that is set.
std::optional<std::int64_t> variable(std::initializer_list<char const*> names) {
    for (auto const* const name : names) {
        if (auto const* const value = std::getenv(name)) {
            return parse_integer(value);
        }
    }
    return std::nullopt;
}

std::string text_variable(char const* name) {
    char const* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// A file of a process under /proc. Empty if it cannot be read.
std::string process_file(std::int64_t process, char const* name) {
    std::ostringstream bytes;
    bytes << std::ifstream(fmt::format("/proc/{}/{}", process, name)).rdbuf();
    return bytes.str();
}

std::int64_t parent_of(std::int64_t process) {
    auto const status = process_file(process, "status");
    auto const line = status.find("\nPPid:");
    return line == std::string::npos ? 0 : std::strtoll(&status[line + 6], nullptr, 10);
}

/// Whether a user typed this command in an interactive SLURM shell. That shell is itself a task of
/// a step, whose size says nothing of the command. An `srun` typed there passes the shell's
/// variables on to its own tasks, but not its terminal.
bool was_typed_in_slurm_shell(std::string const& words) {
    constexpr std::int64_t step_of_salloc = 0xfffffffa;
    if (!variable({"SLURM_PTY_PORT"})) {
        return false;
    }
    auto const task = variable({"SLURM_TASK_PID"}).value_or(0);
    // A command under setsid has left the terminal, but its shell has not.
    std::error_code ignored;
    auto const input = std::filesystem::read_symlink(fmt::format("/proc/{}/fd/0", task), ignored);
    bool const has_terminal =
        std::ifstream("/dev/tty").is_open() || input.native().starts_with("/dev/pts/");
    return variable({"SLURM_STEP_ID"}) == step_of_salloc ||
           (has_terminal && !process_file(task, "cmdline").ends_with(words));
}

/// Whether SLURM runs a batch script through this process. Its title tells, and where other users'
/// processes are hidden, our control group does.
bool runs_batch_script(std::int64_t process) {
    auto const title = process_file(process, "cmdline");
    return title.empty() ? process_file(getpid(), "cgroup").find("/step_batch") != std::string::npos
                         : title.starts_with("slurmstepd") && title.find(".batch]") != title.npos;
}

/// A step without PMIx inherits the variables of the one from which it was started.
bool has_own_pmix() {
    auto const job = text_variable("PMIX_NAMESPACE");
    return variable({"PMIX_RANK"}) &&
           (!job.starts_with("slurm.pmix.") ||
            job == fmt::format("slurm.pmix.{}.{}", text_variable("SLURM_JOB_ID"),
                               text_variable("SLURM_STEP_ID")));
}

}  // namespace

Launch find_launch(std::span<char* const> words) {
    std::string own;
    for (char const* const word : words.subspan(1)) {
        own += word;
        own += '\0';
    }
    char const* const size = variable({"OMPI_COMM_WORLD_SIZE"}) ? "OMPI_COMM_WORLD_SIZE"
                             : variable({"PMI_SIZE"})           ? "PMI_SIZE"
                                                                : "SLURM_STEP_NUM_TASKS";
    bool const is_slurm_step = std::string_view(size).starts_with("SLURM");
    // Some launchers, such as PRRTE's own, tell the size through PMIx alone.
    bool const hides_size = !variable({size}) && has_own_pmix();
    Launch launch{.copies = variable({size}).value_or(hides_size ? Launch::unknown : 1),
                  .rank = (is_slurm_step ? variable({"SLURM_PROCID", "PMIX_RANK"})
                                         : variable({"OMPI_COMM_WORLD_RANK", "PMI_RANK"}))
                              .value_or(0),
                  .offers_mpi = has_own_pmix() || variable({"OMPI_COMM_WORLD_RANK", "PMI_RANK"})};
    if (launch.copies == 1) {
        return {};
    }
    // The launcher's variable is in the processes that it started, and in all below them.
    auto const mark = std::string(hides_size ? "PMIX_RANK" : size) + '=';
    std::int64_t launcher = getppid();
    for (; process_file(launcher, "environ").find(mark) != std::string::npos;
         launcher = parent_of(launcher)) {
        launch.is_in_script |= !process_file(launcher, "cmdline").ends_with(own);
    }
    // SLURM's PMI-2 sets a size too. mpirun does not run as a step's daemon.
    bool const is_task_of_slurm =
        is_slurm_step || process_file(launcher, "cmdline").starts_with("slurmstepd");
    if (is_task_of_slurm && (runs_batch_script(launcher) || was_typed_in_slurm_shell(own))) {
        return {};
    }
    if (std::getenv("OMPI_ARGV") != nullptr) {
        std::ranges::replace(own, '\0', ' ');
        launch.was_given_other_words = !(text_variable("OMPI_ARGV") + ' ').ends_with(own);
    }
    return launch;
}

bool reserve_mpi(Launch const& launch) {
    // The launcher removes this folder when the job ends.
    auto const folder = text_variable("PMIX_SERVER_TMPDIR");
    if (folder.empty()) {
        return true;
    }
    auto const name =
        fmt::format("{}/epitome-{}-{}", folder, text_variable("PMIX_NAMESPACE"), launch.rank);
    int const mark = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return mark >= 0 ? close(mark) == 0 : errno != EEXIST;
}

}  // namespace epitome::parallel
