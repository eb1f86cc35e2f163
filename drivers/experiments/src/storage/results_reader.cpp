#include <algorithm>
#include <limits>
#include <optional>
#include <stdexcept>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include "storage/kept.hpp"
#include "storage/results_file.hpp"
#include "system/raw_bytes.hpp"

namespace epitome::experiments {
namespace {

using hdf5::Field;

/// About so much of a table is in memory at a time.
constexpr std::size_t block_bytes = std::size_t{1} << 20;

/// Goes through a table's rows in order. Throws std::out_of_range past its end.
class Cursor {
public:
    Cursor(hdf5::RecordReader const& file, std::string table, std::vector<Field> fields)
        : file_(file),
          table_(std::move(table)),
          fields_(std::move(fields)),
          rows_(file.row_count(table_)),
          row_bytes_(fields_.empty() ? sizeof(std::int32_t) : 0) {
        for (auto const& field : fields_) {
            row_bytes_ += field.bytes;
        }
    }

    [[nodiscard]] bool is_at_end() const { return next_ == rows_; }

    /// The bytes of the next rows, which are valid until the next call.
    std::string_view peek(std::uint64_t count = 1) {
        if (count > rows_ - next_) {
            throw std::out_of_range(table_);
        }
        if ((next_ - first_ + count) * row_bytes_ > block_.size()) {
            first_ = next_;
            auto const wanted = std::max(count, block_bytes / row_bytes_);
            block_ = file_.read(table_, fields_, first_, std::min(wanted, rows_ - first_));
        }
        return std::string_view(block_).substr((next_ - first_) * row_bytes_, count * row_bytes_);
    }

    std::string_view take(std::uint64_t count = 1) {
        auto const rows = peek(count);
        next_ += count;
        return rows;
    }

    /// For a table whose first field is the task.
    bool is_at(Task task) { return !is_at_end() && ByteReader(peek()).take<Task>() == task; }

private:
    hdf5::RecordReader const& file_;
    std::string table_;
    std::vector<Field> fields_;
    std::uint64_t rows_;
    std::size_t row_bytes_;
    std::uint64_t first_ = 0;
    std::uint64_t next_ = 0;
    std::string block_;
};

/// Gives the kept answers of tasks that are asked for in order.
class AnswerCursor {
public:
    explicit AnswerCursor(hdf5::RecordReader const& file)
        : index_(file, "answers", {task_field(), {"count", Field::Type::integer}}),
          values_(file, "answer_values", {}),
          iterations_(file, "iterations", {task_field(), {"sod", Field::Type::real}}) {}

    /// Empty if the task has none.
    std::string take(Task task) {
        if (!index_.is_at(task)) {
            return "";
        }
        std::string history;
        while (iterations_.is_at(task)) {
            history += iterations_.take().substr(sizeof task);
        }
        auto const count = ByteReader(index_.take().substr(sizeof task)).take<std::uint64_t>();
        return Kept{values_.take(count), history}.bytes();
    }

    [[nodiscard]] bool is_at_end() const { return index_.is_at_end(); }

private:
    Cursor index_;
    Cursor values_;
    Cursor iterations_;
};

}  // namespace

template <class Stored>
Stored ResultsReader::attribute(std::string const& name) const {
    auto const value = file_.attribute(name);
    if (!value || !std::holds_alternative<Stored>(*value)) {
        throw InputError({path_.string()},
                         fmt::format("it is no results file of epitome: the attribute '{}' is "
                                     "missing",
                                     name));
    }
    return std::get<Stored>(*value);
}

ResultsReader::ResultsReader(io::Path const& path) : path_(path), file_(path) {
    if (attribute<std::string>("format") != results_format) {
        throw InputError({path.string()}, "it is no results file of epitome");
    }
    version_ = attribute<std::int64_t>("format_version");
    if (version_ > format_version) {
        throw InputError(
            {path.string()},
            fmt::format("its format, version {}, needs a later release of epitome", version_));
    }
}

Manifest ResultsReader::manifest() const {
    Manifest manifest;
    for_each_field(manifest, version_, [&]<class Stored>(char const* name, Stored& field) {
        field = attribute<Stored>(name);
    });
    return manifest;
}

Progress ResultsReader::progress() const {
    Progress const progress{.tasks = static_cast<std::uint64_t>(attribute<std::int64_t>("tasks")),
                            .done = file_.row_count("trials"),
                            .failed = file_.row_count("failures"),
                            .elapsed_seconds = attribute<double>("elapsed_seconds"),
                            .seconds_per_task = attribute<double>("seconds_per_task")};
    if (progress.tasks > max_tasks || progress.done > progress.tasks ||
        progress.failed > progress.tasks - progress.done) {
        throw InputError({path_.string()}, "it is damaged: it has more rows than tasks");
    }
    return progress;
}

void ResultsReader::read(ResultsVisitor const& visit) const {
    static_cast<void>(progress());
    try {
        read_trials(visit);
        read_failures(visit);
    } catch (std::out_of_range const&) {
        throw InputError({path_.string()}, "it is damaged: its tables do not fit each other");
    }
}

void ResultsReader::read_trials(ResultsVisitor const& visit) const {
    auto fields = row_fields(split_at_commas(attribute<std::string>("figures")));
    auto const reals = fields.size() - 2;
    fields.insert(fields.begin(), task_field());
    std::optional<AnswerCursor> answers;
    if (version_ >= 2) {
        answers.emplace(file_);
    } else {
        fields.pop_back();
    }
    Results results;
    std::size_t bytes = 0;
    std::optional<Task> previous;
    for (Cursor trials(file_, "trials", fields); !trials.is_at_end();) {
        ByteReader row(trials.take());
        auto const task = results.tasks.emplace_back(row.take<Task>());
        // Where the index of a table is damaged, HDF5 gives rows of zeros.
        if (std::exchange(previous, task) == task) {
            throw std::out_of_range("trials");
        }
        for (std::size_t i = 0; i < reals; ++i) {
            results.values.push_back(row.take<double>());
        }
        results.values.push_back(static_cast<double>(row.take<std::int64_t>()));
        results.values.push_back(row.is_at_end() ? std::numeric_limits<double>::quiet_NaN()
                                                 : row.take<double>());
        if (auto kept = answers ? answers->take(task) : ""; !kept.empty()) {
            bytes += kept.size();
            results.attachments.push_back({task, std::move(kept)});
        }
        bytes += fields.size() * sizeof(double);
        if (bytes >= block_bytes || trials.is_at_end()) {
            visit(std::exchange(results, {}), 0);
            bytes = 0;
        }
    }
    if (answers && !answers->is_at_end()) {
        throw std::out_of_range("answers");
    }
}

void ResultsReader::read_failures(ResultsVisitor const& visit) const {
    constexpr std::size_t failures_at_a_time = block_bytes / parallel::max_message_bytes;
    Cursor failures(file_, "failures", {task_field(), message_field()});
    for (Results results; !failures.is_at_end();) {
        ByteReader row(failures.take());
        auto const task = row.take<Task>();
        auto const cell = row.take_rest();
        results.failures.push_back({task, std::string(cell.substr(0, cell.find('\0')))});
        if (results.size() == failures_at_a_time || failures.is_at_end()) {
            visit(std::exchange(results, {}), 0);
        }
    }
}

}  // namespace epitome::experiments
