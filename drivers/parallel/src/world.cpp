#include "parallel/world.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>
#include <optional>
#include <thread>

#include <fmt/format.h>

#include "backoff.hpp"
#include "boost_mpi.hpp"
#include "epitome/core/error.hpp"
#include "epitome/core/parallel.hpp"
#include "epitome/core/text.hpp"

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

std::optional<std::int64_t> launcher_rank() {
    return variable({"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"});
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

std::int64_t copies_launched() {
    auto const step_size =
        was_typed_in_slurm_shell() ? std::nullopt : variable({"SLURM_STEP_NUM_TASKS"});
    return variable({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}).value_or(step_size.value_or(1));
}

void wait_for_all_ranks() {
    MPI_Request barrier = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    Backoff backoff;
    for (int arrived = 0; arrived == 0; MPI_Test(&barrier, &arrived, MPI_STATUS_IGNORE)) {
        std::this_thread::sleep_for(backoff.next());
    }
}

std::vector<int> cores_in(cpu_set_t const& mask) {
    std::vector<int> cores;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, &mask)) {
            cores.push_back(core);
        }
    }
    return cores;
}

}  // namespace

World::World() {
    if (!launcher_rank()) {
        return;
    }
    // A rank that outlived a killed launcher would keep the results locked.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    environment_ = std::make_unique<mpi::environment>(mpi::threading::funneled);
    mpi::communicator const world;
    rank_ = world.rank();
    size_ = world.size();
}

World::~World() = default;

void World::refuse_lone_copy() const {
    if (auto const copies = copies_launched(); size_ == 1 && copies > 1) {
        throw InputError(fmt::format(
            "{} copies were launched, but each believes that it is alone and would do all the "
            "work. Launch with 'srun --mpi=pmix', or with the mpirun of the MPI library that "
            "epitome was built with",
            copies));
    }
}

void World::broadcast(std::string& bytes, std::size_t piece_bytes) const {
    if (size_ == 1) {
        return;
    }
    wait_for_all_ranks();
    mpi::communicator const world;
    std::uint64_t length = bytes.size();
    mpi::broadcast(world, length, 0);
    bytes.resize(length);
    for (std::size_t start = 0; start < length; start += piece_bytes) {
        auto const piece = std::min<std::size_t>(piece_bytes, length - start);
        mpi::broadcast(world, bytes.data() + start, static_cast<int>(piece), 0);
    }
}

std::vector<std::string> World::gather(std::string const& text) const {
    if (size_ == 1) {
        return {text};
    }
    std::vector<std::string> texts;
    mpi::gather(mpi::communicator(), text, texts, 0);
    return texts;
}

int World::share_of_cores() const {
    if (size_ == 1) {
        return thread_count({});
    }
    MPI_Comm shared = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &shared);
    mpi::communicator const node(shared, mpi::comm_take_ownership);
    cpu_set_t own{};
    sched_getaffinity(0, sizeof own, &own);
    std::vector<cpu_set_t> masks(static_cast<std::size_t>(node.size()));
    MPI_Allgather(&own, sizeof own, MPI_BYTE, masks.data(), sizeof own, MPI_BYTE, node);
    std::vector<std::vector<int>> cores(masks.size());
    std::ranges::transform(masks, cores.begin(), cores_in);
    return parallel::share_of_cores(cores, static_cast<std::size_t>(node.rank()));
}

void World::abort(int status) const {
    if (environment_) {
        mpi::environment::abort(status);
    }
    std::_Exit(status);
}

int share_of_cores(std::span<std::vector<int> const> cores_by_rank, std::size_t own) {
    std::map<int, int> users;
    for (auto const& cores : cores_by_rank) {
        for (int const core : cores) {
            ++users[core];
        }
    }
    constexpr double rounding_slack = 1e-9;
    double share = rounding_slack;
    for (int const core : cores_by_rank[own]) {
        share += 1.0 / users[core];
    }
    return std::max(1, static_cast<int>(share));
}

bool is_later_rank() {
    return launcher_rank().value_or(0) > 0;
}

}  // namespace epitome::parallel
