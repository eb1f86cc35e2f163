#include "parallel/world.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <thread>
#include <tuple>

#include <fmt/format.h>

#include "backoff.hpp"
#include "boost_mpi.hpp"
#include "core/parallel.hpp"
#include "epitome/core/error.hpp"
#include "parallel/launch.hpp"

namespace epitome::parallel {
namespace {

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
    std::ignore = any(false);  // The others wait there, and not in a spinning broadcast.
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

bool World::any(bool own) const {
    int flag = own ? 1 : 0;
    if (size_ > 1) {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Iallreduce(MPI_IN_PLACE, &flag, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, &request);
        Backoff backoff;
        for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE), is_done == 0;) {
            std::this_thread::sleep_for(backoff.next());
        }
    }
    return flag != 0;
}

std::vector<std::string> World::exchange(std::vector<std::string> letters) const {
    if (size_ == 1) {
        return letters;
    }
    std::vector<std::uint64_t> sizes(size_);
    std::ranges::transform(letters, sizes.begin(), std::ranges::size);
    MPI_Alltoall(MPI_IN_PLACE, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD);
    std::vector<std::string> received(size_);
    std::vector<MPI_Request> requests;
    auto const post = [&](auto const& transfer, std::string& bytes, int partner) {
        constexpr std::size_t most_at_once = std::size_t{1} << 30;
        for (std::size_t start = 0; start < bytes.size(); start += most_at_once) {
            transfer(&bytes[start], static_cast<int>(std::min(most_at_once, bytes.size() - start)),
                     MPI_BYTE, partner, 0, MPI_COMM_WORLD, &requests.emplace_back());
        }
    };
    for (int partner = 0; partner < size_; ++partner) {
        received[partner].resize(sizes[partner]);
        post(MPI_Irecv, received[partner], partner);
        post(MPI_Isend, letters[partner], partner);
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
    return received;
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

}  // namespace epitome::parallel
