#include "parallel/launch.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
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

/// Whether a user typed this command in an interactive SLURM shell. That shell is itself a task of
/// a step, whose size says nothing of the command. An `srun` typed there passes the shell's
/// variables on to its own tasks, but not its terminal.
bool was_typed_in_slurm_shell() {
    constexpr std::int64_t step_of_salloc = 0xfffffffa;
    if (!variable({"SLURM_PTY_PORT"})) {
        return false;
    }
    bool const has_terminal = std::ifstream("/dev/tty").is_open();
    return variable({"SLURM_STEP_ID"}) == step_of_salloc ||
           (has_terminal && variable({"SLURM_TASK_PID"}) != getpid());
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

}  // namespace

std::optional<std::int64_t> launcher_rank() {
    return variable({"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"});
}

bool is_later_rank() {
    auto const task = copies_launched() > 1 ? variable({"SLURM_PROCID"}) : std::nullopt;
    return launcher_rank().value_or(task.value_or(0)) > 0;
}

std::int64_t copies_launched() {
    auto const step_size =
        was_typed_in_slurm_shell() ? std::nullopt : variable({"SLURM_STEP_NUM_TASKS"});
    return variable({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}).value_or(step_size.value_or(1));
}

bool is_one_of_copies(std::span<char* const> arguments) {
    if (copies_launched() < 2) {
        return false;
    }
    std::string words;
    for (char const* const word : arguments.subspan(1)) {
        words += word;
        words += '\0';
    }
    // The launcher's variable is in the processes that it started, and in all below them.
    char const* const mark = variable({"OMPI_COMM_WORLD_SIZE"}) ? "OMPI_COMM_WORLD_SIZE="
                             : variable({"PMI_SIZE"})           ? "PMI_SIZE="
                                                                : "SLURM_STEP_NUM_TASKS=";
    for (std::int64_t process = getppid();
         process_file(process, "environ").find(mark) != std::string::npos;
         process = parent_of(process)) {
        if (!process_file(process, "cmdline").ends_with(words)) {
            return false;
        }
    }
    return true;
}

}  // namespace epitome::parallel
