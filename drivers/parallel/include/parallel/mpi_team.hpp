/// The ranks that do one command together. This alone decides whether MPI starts.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <vector>

#include "epitome/core/streaming.hpp"

namespace boost::mpi {
class environment;
}

namespace epitome::parallel {

/// When a command looks for the other ranks. Starting MPI waits for all of them, so it must not
/// start where a script may have given them other things to do.
enum class Joining {
    if_launched_as_typed,  ///< For a command that only needs to know whether it is a mere copy.
    unless_in_script,      ///< For one that shares its work.
    even_in_script,        ///< For one whose copies cannot each do the work.
};

/// A process has one, on its main thread, which alone calls MPI. It is a team of one unless a
/// launcher started several processes, all with the same words for the same files. Ranks
/// that wait for others sleep rather than spin.
class MpiTeam {
public:
    /// Puts a failed allocation into words.
    using MemoryMessage = std::function<std::string(std::bad_alloc const&)>;

    /// `words` are the arguments of `main`.
    MpiTeam(std::span<char* const> words, Joining joining,
            MemoryMessage memory_message = &std::bad_alloc::what);
    MpiTeam(MpiTeam const&) = delete;
    MpiTeam& operator=(MpiTeam const&) = delete;
    ~MpiTeam();

    [[nodiscard]] int rank() const { return rank_; }
    [[nodiscard]] int size() const { return size_; }
    [[nodiscard]] bool leads() const { return rank_ == 0; }

    /// The same ranks for the library. It refers to this object, and works only inside `together`.
    [[nodiscard]] Team team() const;

    /// Runs the work on every rank. If it throws on any, all ranks throw what the first of those
    /// did: an InputError, a NeedsWholeTable, or else an EnvironmentError.
    void together(std::function<void()> const& work) const;

    /// Throws InputError if a launcher started several copies and this one finds itself alone.
    void refuse_lone_copy() const;

    /// Rank 0's bytes, of any length, to all ranks. Collective, like the three that follow.
    void broadcast(std::string& bytes, std::size_t piece_bytes = std::size_t{1} << 26) const;

    /// Each rank's text, on rank 0.
    [[nodiscard]] std::vector<std::string> gather(std::string const& text) const;

    /// Whether any rank says so.
    [[nodiscard]] bool any(bool own) const;

    /// Entry r goes to rank r, and entry r of the result came from rank r.
    [[nodiscard]] std::vector<std::string> exchange(std::vector<std::string> letters) const;

    /// The threads that this rank may run beside the other ranks of its node.
    [[nodiscard]] int share_of_cores() const { return cores_; }

    /// Ends every rank at once.
    [[noreturn]] void abort(int status) const;

private:
    [[nodiscard]] bool has_one_command(std::span<char* const> words) const;

    std::unique_ptr<boost::mpi::environment> environment_;
    int rank_ = 0;
    int size_ = 1;
    int cores_;
    std::int64_t lone_copies_ = 0;
    MemoryMessage memory_message_;
};

/// The threads of rank `own`, given the cores that each rank of its node may use. Each core counts
/// in equal parts for the ranks that may use it. At least 1.
[[nodiscard]] int share_of_cores(std::span<std::vector<int> const> cores_by_rank, std::size_t own);

}  // namespace epitome::parallel
