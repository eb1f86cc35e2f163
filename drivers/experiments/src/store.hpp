/// Keeps a run's trials safe from its start to its results file.
///
/// At every instant the results file and the journal on disk together hold every trial that was
/// ever stored: each is replaced only by renaming, and only by a file that holds all of its trials.
#pragma once

#include <span>

#include "epitome/core/detail/stopwatch.hpp"
#include "experiments/journal.hpp"
#include "experiments/lock.hpp"
#include "experiments/overview.hpp"
#include "ledger.hpp"
#include "saved_run.hpp"

namespace epitome::experiments {

/// The sole right to write a results file and its journal.
class Destination {
public:
    /// Throws InputError if the file is one of `inputs`, cannot be written, is being written, or
    /// exists and is not ours.
    Destination(io::Path const& results, std::span<io::Path const> inputs);

    [[nodiscard]] io::Path const& path() const { return path_; }
    [[nodiscard]] Lock const& lock() const { return lock_; }
    [[nodiscard]] SavedRun const& saved() const { return saved_; }

private:
    io::Path path_;
    Lock lock_;
    SavedRun saved_;
};

class Store {
public:
    /// Copies the trials that are already at the destination, and those of `others`, into the
    /// draft of a journal. Throws InputError if any has no place in the plan.
    Store(Destination const& destination, Plan const& plan, Manifest manifest,
          std::span<SavedRun const> others, Messenger const& warn);

    [[nodiscard]] Ledger const& ledger() const { return ledger_; }

    /// Makes the draft the journal. Until then nothing on disk has changed.
    void open();

    void add(Results const& results);

    /// Writes the results file and, if that is complete, removes the journal.
    Overview close();

private:
    void adopt(SavedRun const& run, Messenger const& warn);
    void record(Results const& results, double seconds);

    Destination const& destination_;
    Plan const& plan_;
    Manifest manifest_;
    Ledger ledger_;
    JournalWriter journal_;
    detail::Stopwatch since_last_results_;
};

}  // namespace epitome::experiments
