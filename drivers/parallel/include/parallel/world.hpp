/// The processes of a run, with or without an MPI launcher.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace boost::mpi {
class environment;
}

namespace epitome::parallel {

/// A process has one, on its main thread, which alone calls MPI. Without a launcher MPI is never
/// started, as that is slow and needs ssh. Ranks that wait for others sleep rather than spin.
class World {
public:
    World();
    World(World const&) = delete;
    World& operator=(World const&) = delete;
    ~World();

    [[nodiscard]] int rank() const { return rank_; }
    [[nodiscard]] int size() const { return size_; }

    /// Throws InputError if a launcher started several copies and this one finds itself alone.
    void refuse_lone_copy() const;

    /// Rank 0's bytes, of any length, to all ranks. Collective, like the four that follow.
    void broadcast(std::string& bytes, std::size_t piece_bytes = std::size_t{1} << 26) const;

    /// Each rank's text, on rank 0.
    [[nodiscard]] std::vector<std::string> gather(std::string const& text) const;

    /// Whether any rank says so.
    [[nodiscard]] bool any(bool own) const;

    /// Entry r goes to rank r, and entry r of the result came from rank r.
    [[nodiscard]] std::vector<std::string> exchange(std::vector<std::string> letters) const;

    /// The threads that this rank may run beside the other ranks of its node.
    [[nodiscard]] int share_of_cores() const;

    /// Ends every rank at once.
    [[noreturn]] void abort(int status) const;

private:
    std::unique_ptr<boost::mpi::environment> environment_;
    int rank_ = 0;
    int size_ = 1;
};

/// The threads of rank `own`, given the cores that each rank of its node may use. Each core counts
/// in equal parts for the ranks that may use it. At least 1.
[[nodiscard]] int share_of_cores(std::span<std::vector<int> const> cores_by_rank, std::size_t own);

}  // namespace epitome::parallel
