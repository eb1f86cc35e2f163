#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "experiments/observer.hpp"
#include "storage/journal.hpp"

namespace epitome::experiments {

/// What a run has left under one name: a results file, a journal or both. The two may hold the same
/// trials, under the numbers of different plans.
class SavedRun {
public:
    /// Visits one file's results. Each file first gives its manifest.
    using FileVisitor = std::function<ResultsVisitor(Manifest const&, io::Path const&)>;

    /// Throws InputError if either file exists and is not ours.
    explicit SavedRun(io::Path results);

    [[nodiscard]] bool exists() const { return of_results_ || of_journal_; }
    [[nodiscard]] bool has_journal() const { return of_journal_.has_value(); }

    /// The later of the two. The run must exist.
    [[nodiscard]] Manifest const& manifest() const;

    /// Reads the journal first, as it is the later. Returns the wall seconds that the run has
    /// spent.
    [[nodiscard]] double read(FileVisitor const& open, Messenger const& warn) const;

private:
    io::Path results_;
    std::optional<Manifest> of_results_;
    std::optional<Manifest> of_journal_;
};

/// Those of `runs_among`. Throws InputError if one does not exist.
[[nodiscard]] std::vector<SavedRun> open_runs(std::span<io::Path const> files);

/// The file that a name stands for, so that a symbolic link shares its journal and its lock.
[[nodiscard]] io::Path behind_link(io::Path const& results);

/// The results files that `files` stand for. A pattern such as shard-* also matches journals and
/// locks, each of which stands for its run.
[[nodiscard]] std::set<io::Path> runs_among(std::span<io::Path const> files);

}  // namespace epitome::experiments
