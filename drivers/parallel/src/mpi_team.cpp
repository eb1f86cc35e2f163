#include "parallel/mpi_team.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <thread>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "backoff.hpp"
#include "boost_mpi.hpp"
#include "core/parallel.hpp"
#include "epitome/core/error.hpp"
#include "epitome/jobs/streamed_split.hpp"
#include "open_mpi.hpp"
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

/// Collective.
int cores_of_own_rank() {
    MPI_Comm shared = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &shared);
    mpi::communicator const node(shared, mpi::comm_take_ownership);
    cpu_set_t own{};
    sched_getaffinity(0, sizeof own, &own);
    std::vector<cpu_set_t> masks(static_cast<std::size_t>(node.size()));
    MPI_Allgather(&own, sizeof own, MPI_BYTE, masks.data(), sizeof own, MPI_BYTE, node);

    std::vector<std::vector<int>> cores(masks.size());
    std::ranges::transform(masks, cores.begin(), cores_in);
    return share_of_cores(cores, static_cast<std::size_t>(node.rank()));
}

/// Every exchange starts with a vote on whether a rank has failed. A failed rank joins the next.
struct OtherRankFailed {};

// A failure travels as one of these letters, and then its message.
constexpr char input_failure = 'i';
constexpr char whole_table_failure = 'w';
constexpr char other_failure = 'e';

}  // namespace

MpiTeam::MpiTeam(std::span<char* const> words, Joining joining, MemoryMessage memory_message)
    : cores_(thread_count({})), memory_message_(std::move(memory_message)) {
    auto const launch = find_launch(words);
    if (launch.copies == 1 || (launch.is_in_script && joining != Joining::even_in_script) ||
        (launch.was_given_other_words && joining == Joining::if_launched_as_typed)) {
        return;
    }
    if (!launch.offers_mpi) {
        lone_copies_ = launch.copies;
        return;
    }
    if (!reserve_mpi(launch)) {
        return;
    }
    // A rank that outlived a killed launcher would keep the results locked.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    leave_out_absent_fabrics();
    environment_ = std::make_unique<mpi::environment>(mpi::threading::funneled);
    mpi::communicator const all;
    rank_ = all.rank();
    size_ = all.size();
    if (size_ == 1) {
        lone_copies_ = launch.copies;  // The launcher is another MPI's.
        return;
    }
    cores_ = cores_of_own_rank();
    if (!has_one_command(words)) {
        environment_.reset();
        rank_ = 0;
        size_ = 1;
    }
}

bool MpiTeam::has_one_command(std::span<char* const> words) const {
    namespace fs = std::filesystem;
    std::error_code ignored;
    auto const of_first_rank = [&](std::string text) {
        broadcast(text);
        return text;
    };
    auto const command = fmt::to_string(fmt::join(words.subspan(1), "\n"));
    bool differs = of_first_rank(command) != command;
    // Ranks need no shared disk, so one may stand elsewhere if it cannot see the first's folder, or
    // has none of the files that the first finds there.
    auto const folder = of_first_rank(fs::current_path(ignored));
    bool const finds_files = std::ranges::any_of(
        words.subspan(std::min<std::size_t>(2, words.size())),
        [&](fs::path const& word) { return word.is_relative() && fs::exists(word, ignored); });
    bool const first_finds_files = !of_first_rank(finds_files ? "yes" : "").empty();
    differs |= fs::exists(folder, ignored) && !fs::equivalent(folder, ".", ignored) &&
               (finds_files || !first_finds_files);
    // A launcher gives later ranks a pipe or nothing. A file there is the rank's own input.
    auto const is_dash = [](std::string_view word) { return word == "-"; };
    differs |= !leads() && std::ranges::any_of(words, is_dash) &&
               fs::is_regular_file("/dev/stdin", ignored);
    return !any(differs);
}

MpiTeam::~MpiTeam() {
    if (environment_) {
        send_without_delay();
    }
}

void MpiTeam::refuse_lone_copy() const {
    if (lone_copies_ > 1) {
        throw InputError(fmt::format(
            "{} copies were launched, but each believes that it is alone and would do all the "
            "work. Launch with 'srun --mpi=pmix', or with the mpirun of the MPI library that "
            "epitome was built with",
            lone_copies_));
    }
}

void MpiTeam::broadcast(std::string& bytes, std::size_t piece_bytes) const {
    if (size_ == 1) {
        return;
    }
    std::ignore = any(false);  // The others wait there, and not in a spinning broadcast.
    mpi::communicator const team;
    std::uint64_t length = bytes.size();
    mpi::broadcast(team, length, 0);
    bytes.resize(length);
    for (std::size_t start = 0; start < length; start += piece_bytes) {
        auto const piece = std::min<std::size_t>(piece_bytes, length - start);
        mpi::broadcast(team, bytes.data() + start, static_cast<int>(piece), 0);
    }
}

std::vector<std::string> MpiTeam::gather(std::string const& text) const {
    if (size_ == 1) {
        return {text};
    }
    std::vector<std::string> texts;
    mpi::gather(mpi::communicator(), text, texts, 0);
    return texts;
}

bool MpiTeam::any(bool own) const {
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

std::vector<std::string> MpiTeam::exchange(std::vector<std::string> letters) const {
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

Team MpiTeam::team() const {
    auto const vote_and_exchange = [this](std::vector<std::string> letters) {
        if (any(false)) {
            throw OtherRankFailed();
        }
        try {
            return exchange(std::move(letters));
        } catch (std::bad_alloc const& error) {
            fmt::print(stderr, "epitome: {}\n", memory_message_(error));
            abort(EXIT_FAILURE);
        }
    };
    return {static_cast<std::size_t>(rank_), static_cast<std::size_t>(size_), vote_and_exchange};
}

void MpiTeam::together(std::function<void()> const& work) const {
    if (size_ == 1) {
        work();
        return;
    }
    auto const on_this_rank = [&](std::string const& cause) {
        return fmt::format("{}rank {}: {}", other_failure, rank_, cause);
    };
    std::string failure;
    bool has_voted = false;
    try {
        work();
    } catch (OtherRankFailed const&) {
        has_voted = true;
    } catch (InputError const& error) {
        failure = input_failure + std::string(error.what());
    } catch (NeedsWholeTable const& error) {
        failure = whole_table_failure + std::string(error.what());
    } catch (std::bad_alloc const& error) {
        failure = on_this_rank(memory_message_(error));
    } catch (std::exception const& error) {
        failure = on_this_rank(error.what());
    }
    if (!has_voted && !any(!failure.empty())) {
        return;
    }
    if (auto const all = gather(failure); leads()) {
        failure = *std::ranges::find_if_not(all, &std::string::empty);
    }
    broadcast(failure);
    if (failure.front() == input_failure) {
        throw InputError(failure.substr(1));
    }
    if (failure.front() == whole_table_failure) {
        throw NeedsWholeTable(failure.substr(1));
    }
    throw EnvironmentError(failure.substr(1));
}

void MpiTeam::abort(int status) const {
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
