#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "experiments/stored_runs.hpp"
#include "storage/lock.hpp"
#include "storage/results_file.hpp"
#include "storage/saved_run.hpp"

namespace epitome::experiments {
namespace {

namespace fs = std::filesystem;

/// None also if the run ends, and removes its journal, just now.
std::optional<JournalReader> open_journal(io::Path const& path) {
    try {
        return JournalReader(path);
    } catch (InputError const&) {
        if (fs::exists(path)) {
            return JournalReader(path);  // A starting run may have made it since.
        }
        return std::nullopt;
    }
}

Status status_of_one(io::Path const& path, Messenger const& warn) {
    io::note_input(path);
    io::note_input(journal_path(path));
    Status status{.is_running = Lock::is_held(path)};
    auto journal = open_journal(journal_path(path));
    if (fs::exists(path) && !fs::is_empty(path)) {
        refuse_if_unreadable(path, false);
        status.progress = ResultsReader(path).progress();
        status.has_results_file = true;
    }
    if (journal) {
        Ledger ledger(static_cast<std::uint64_t>(journal->manifest().tasks));
        auto const skipped = journal->read(std::bind_front(&Ledger::add, &ledger));
        if (skipped > 0 && !status.is_running) {
            warn(fmt::format("{} has {} torn or damaged bytes", journal_path(path).string(),
                             skipped));
        }
        auto const& journalled = ledger.progress();
        // A damaged journal may hold less than the results file.
        if (journalled.done > status.progress.done || journalled.tasks != status.progress.tasks ||
            status.is_running) {
            status.progress = journalled;
            status.has_results_file = false;
        }
    } else if (!status.has_results_file && !status.is_running) {
        throw InputError({path.string()}, "there is no such results file, and no journal of one");
    }
    return status;
}

}  // namespace

Status status_of(std::span<io::Path const> results, Messenger const& warn) {
    Status all{.has_results_file = true};
    auto& sum = all.progress;
    double longest_wait = 0;
    for (auto const& path : runs_among(results)) {
        auto const [progress, is_running, has_results_file] = status_of_one(path, warn);
        all.is_running = all.is_running || is_running;
        all.has_results_file = all.has_results_file && has_results_file;
        sum.tasks += progress.tasks;
        sum.done += progress.done;
        sum.failed += progress.failed;
        sum.elapsed_seconds = std::max(sum.elapsed_seconds, progress.elapsed_seconds);
        longest_wait = std::max(longest_wait, progress.seconds_left().value_or(0));
    }
    if (sum.remaining() > 0) {
        sum.seconds_per_task = longest_wait / static_cast<double>(sum.remaining());
    }
    return all;
}

}  // namespace epitome::experiments
