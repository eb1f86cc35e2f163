#pragma once

#include <optional>

#include "experiments/journal.hpp"
#include "experiments/observer.hpp"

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

    /// The later of the two. The run must exist.
    [[nodiscard]] Manifest const& manifest() const;

    /// Returns the wall seconds that the run has spent.
    [[nodiscard]] double read(FileVisitor const& open, Messenger const& warn) const;

private:
    io::Path results_;
    std::optional<Manifest> of_results_;
    std::optional<Manifest> of_journal_;
};

/// The file that a name stands for, so that a symbolic link shares its journal and its lock.
[[nodiscard]] io::Path behind_link(io::Path const& results);

/// The results file of the run that `file` belongs to, be it that file, its journal or its lock.
[[nodiscard]] io::Path results_beside(io::Path file);

}  // namespace epitome::experiments
