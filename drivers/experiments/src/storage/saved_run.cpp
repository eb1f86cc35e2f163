#include "storage/saved_run.hpp"

#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "storage/renumbering.hpp"
#include "storage/results_file.hpp"

namespace epitome::experiments {
namespace {

namespace fs = std::filesystem;

/// A journal holds all trials of its run, so it makes up for a results file that cannot be read.
template <class Read>
void naming_the_journal(bool has_journal, Read const& read) {
    try {
        read();
    } catch (InputError const& error) {
        if (!has_journal || dynamic_cast<Misfit const*>(&error) != nullptr ||
            dynamic_cast<MeasureFailed const*>(&error) != nullptr) {
            throw;
        }
        throw InputError(fmt::format(
            "{}. Move that file away, but keep its journal, from which the run then goes on",
            error.what()));
    }
}

}  // namespace

SavedRun::SavedRun(io::Path results) : results_(std::move(results)) {
    if (fs::exists(journal_path(results_))) {
        of_journal_ = JournalReader(journal_path(results_)).manifest();
    }
    // An empty file, such as mktemp makes, holds nothing to lose.
    if (fs::exists(results_) && !fs::is_empty(results_)) {
        naming_the_journal(has_journal(), [&] {
            refuse_if_unreadable(results_, true);
            of_results_ = ResultsReader(results_).manifest();
        });
    }
}

Manifest const& SavedRun::manifest() const {
    return of_journal_ ? *of_journal_ : of_results_.value();
}

double SavedRun::read(FileVisitor const& open, Messenger const& warn) const {
    double elapsed = 0;
    if (of_journal_) {
        auto const path = journal_path(results_);
        JournalReader journal(path);
        auto const visit = open(journal.manifest(), path);
        auto const skipped = journal.read([&](Results const& results, double seconds) {
            visit(results, seconds);
            elapsed += seconds;
        });
        if (skipped > 0) {
            warn(
                fmt::format("{}: skipped {} torn or damaged bytes; any tasks lost with them count "
                            "as not done",
                            path.string(), skipped));
        }
    }
    if (of_results_) {
        naming_the_journal(has_journal(), [&] {
            ResultsReader const file(results_);
            auto const visit = open(file.manifest(), results_);
            file.read([&](Results const& results, double seconds) {
                // The journal has the later word on failures.
                if (!has_journal() || results.failures.empty()) {
                    visit(results, seconds);
                }
            });
            elapsed = has_journal() ? elapsed : file.progress().elapsed_seconds;
        });
    }
    return elapsed;
}

std::vector<SavedRun> open_runs(std::span<io::Path const> files) {
    std::vector<SavedRun> runs;
    for (auto const& name : runs_among(files)) {
        if (!runs.emplace_back(name).exists()) {
            throw InputError({name.string()}, "there is no such results file");
        }
    }
    return runs;
}

io::Path behind_link(io::Path const& results) {
    std::error_code ignored;
    return fs::is_symlink(results, ignored) ? fs::weakly_canonical(results) : results;
}

std::set<io::Path> runs_among(std::span<io::Path const> files) {
    std::set<io::Path> runs;
    for (auto file : files) {
        bool const is_companion = file.extension() == ".journal" || file.extension() == ".lock";
        runs.insert(behind_link(is_companion ? file.replace_extension() : file));
    }
    return runs;
}

}  // namespace epitome::experiments
