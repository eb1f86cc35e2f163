#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/names.hpp"
#include "storage/kept.hpp"
#include "storage/key_columns.hpp"
#include "storage/results_file.hpp"
#include "storage/summary.hpp"
#include "system/raw_bytes.hpp"

namespace epitome::experiments {
namespace {

using hdf5::Field;

/// The journal is sorted in windows of at most so many tasks, and so many bytes of answers.
constexpr std::size_t most_window_tasks = std::size_t{1} << 17;
constexpr std::size_t most_window_bytes = std::size_t{1} << 25;
constexpr std::size_t max_failures_listed = 3;

/// What the journal holds on some consecutive tasks.
class Window {
public:
    Window(JournalWriter& journal, Task first, Task last, std::size_t row_width)
        : first_(first), width_(row_width), values_((last - first) * width_), found_(last - first) {
        auto const is_inside = [&](Task task) { return task >= first && task < last; };
        journal.read_back(first, last, [&](Results const& results, double /*seconds*/) {
            for (std::size_t i = 0; i < results.tasks.size(); ++i) {
                if (auto const task = results.tasks[i]; is_inside(task)) {
                    std::copy_n(&results.values[i * width_], width_,
                                &values_[(task - first) * width_]);
                    found_[task - first] = true;
                }
            }
            for (auto const& failure : results.failures) {
                if (is_inside(failure.task)) {
                    messages_[failure.task] = failure.message;
                }
            }
            for (auto const& attachment : results.attachments) {
                if (is_inside(attachment.task)) {
                    answers_[attachment.task] = attachment.bytes;
                }
            }
        });
    }

    [[nodiscard]] std::span<double const> row(Task task) const {
        require(found_[task - first_]);
        return std::span(values_).subspan((task - first_) * width_, width_);
    }

    [[nodiscard]] std::string const& message(Task task) const {
        require(messages_.contains(task));
        return messages_.at(task);
    }

    [[nodiscard]] std::map<Task, std::string> const& answers() const { return answers_; }

private:
    static void require(bool is_found) {
        if (!is_found) {
            throw EnvironmentError(
                "the journal was damaged during the run; give the same command again to redo the "
                "tasks that it lost");
        }
    }

    Task first_;
    std::size_t width_;
    std::vector<double> values_;
    std::vector<bool> found_;
    std::map<Task, std::string> messages_;
    std::map<Task, std::string> answers_;
};

/// /answers, /answer_values and /iterations.
class AnswerTables {
public:
    AnswerTables(hdf5::RecordWriter& file, std::uint64_t expected, std::size_t largest_bytes)
        : file_(file) {
        constexpr auto integer = Field::Type::integer;
        std::vector<Field> fields = {{"task", integer}, {"first", integer}, {"count", integer}};
        index_ = file.add_table("answers", fields, expected);
        values_ = file.add_table("answer_values", {}, expected * largest_bytes / 4);
        fields = {{"task", integer}, {"iteration", integer}, {"sod", Field::Type::real}};
        iterations_ = file.add_table("iterations", fields, std::max<std::uint64_t>(expected, 256));
    }

    void add(Task task, Kept const& kept) {
        std::string rows;
        put(rows, task);
        put(rows, std::exchange(values_written_, values_written_ + kept.count()));
        put<std::uint64_t>(rows, kept.count());
        file_.append(index_, rows);
        file_.append(values_, kept.values);
        rows.clear();
        std::uint64_t iteration = 0;
        for (ByteReader history(kept.history); !history.is_at_end();) {
            put(rows, task);
            put(rows, iteration++);
            put(rows, history.take<double>());
        }
        file_.append(iterations_, rows);
    }

private:
    hdf5::RecordWriter& file_;
    hdf5::RecordWriter::TableId index_;
    hdf5::RecordWriter::TableId values_;
    hdf5::RecordWriter::TableId iterations_;
    std::uint64_t values_written_ = 0;
};

void write_skipped(hdf5::RecordWriter& file, Plan const& plan, Fitness const& fitness,
                   KeyColumns& columns) {
    auto const fields = columns.around_keys({columns.method_field},
                                            {{"count", Field::Type::integer}, message_field()});
    auto const table = file.add_table("skipped", fields, fitness.skipped.size());
    for (auto const& [setting, reason] : fitness.skipped) {
        auto const [instance, method] = setting;
        if (auto const tasks = plan.repeats_in_shard(instance); tasks > 0) {
            std::string row;
            columns.put_method(row, method);
            columns.put_keys(row, instance, method);
            put(row, tasks);
            put_cell(row, reason, parallel::max_message_bytes);
            file.append(table, row);
        }
    }
}

/// /trials, /failures and /summary.
class Tables {
public:
    Tables(hdf5::RecordWriter& file, Plan const& plan, KeyColumns& columns,
           Progress const& progress)
        : file_(file), plan_(plan), columns_(columns), summary_(plan, columns, file) {
        Fields const leading = {
            task_field(), columns.method_field, {"repeat", Field::Type::integer}};
        failures_ = file.add_table("failures", columns.around_keys(leading, {message_field()}),
                                   progress.failed);
        auto fields = columns.around_keys(leading, row_fields(plan.figures()));
        fields.insert(fields.end(), columns.size_fields.begin(), columns.size_fields.end());
        trials_ = file.add_table("trials", fields, progress.done);
        for (auto const& [name, listed] : {std::pair("instance_keys", &columns.instance_fields),
                                           std::pair("method_keys", &columns.method_fields),
                                           std::pair("size_columns", &columns.size_fields)}) {
            file.set_attribute(name, fmt::to_string(fmt::join(names_of(*listed), ",")));
        }
    }

    void add_trial(Task task, std::span<double const> values) {
        auto const at = start_row(task);
        auto const rank = values.size() - 2;
        row_.append(reinterpret_cast<char const*>(values.data()), rank * sizeof(double));
        put(row_, static_cast<std::int64_t>(values[rank]));
        put(row_, values.back());
        columns_.put_sizes(row_, at.instance);
        file_.append(trials_, row_);
        summary_.add(at, values);
    }

    void add_failure(Task task, std::string const& message) {
        auto const at = start_row(task);
        put_cell(row_, message, parallel::max_message_bytes);
        file_.append(failures_, row_);
        if (first_failures_.size() < max_failures_listed) {
            first_failures_.push_back(fmt::format(
                "{}, repeat {}: {}", plan_.describe(at.instance, at.method), at.repeat, message));
        }
    }

    Overview finish() {
        auto overview = summary_.finish();
        overview.first_failures = first_failures_;
        return overview;
    }

private:
    Coordinates start_row(Task task) {
        auto const at = plan_.locate(task);
        row_.clear();
        put(row_, task);
        columns_.put_method(row_, at.method);
        put(row_, at.repeat);
        columns_.put_keys(row_, at.instance, at.method);
        return at;
    }

    hdf5::RecordWriter& file_;
    Plan const& plan_;
    KeyColumns& columns_;
    Summary summary_;
    hdf5::RecordWriter::TableId trials_;
    hdf5::RecordWriter::TableId failures_;
    std::string row_;
    std::vector<std::string> first_failures_;
};

std::uint64_t window_size(JournalWriter& journal, Task first) {
    std::uint64_t tasks = most_window_tasks;
    while (tasks > 1 &&
           tasks * journal.largest_attachment(first, first + tasks) > most_window_bytes) {
        tasks /= 2;
    }
    return tasks;
}

void write_attributes(hdf5::RecordWriter& file, Plan const& plan, Manifest const& manifest,
                      Progress const& progress) {
    file.set_attribute("format", std::string(results_format));
    file.set_attribute("format_version", std::int64_t{format_version});
    file.set_attribute("complete", std::int64_t{progress.is_complete() ? 1 : 0});
    file.set_attribute("workload", plan.workload_name());
    file.set_attribute("elapsed_seconds", progress.elapsed_seconds);
    file.set_attribute("seconds_per_task", progress.seconds_per_task);
    for_each_field(manifest, format_version,
                   [&](char const* name, auto const& field) { file.set_attribute(name, field); });
}

}  // namespace

std::vector<Field> row_fields(std::span<std::string const> figures) {
    Fields fields;
    for (auto const& figure : figures) {
        fields.push_back({figure, Field::Type::real});
    }
    fields.insert(fields.end(), {{"seconds", Field::Type::real},
                                 {"rank", Field::Type::integer},
                                 {"peak_mb", Field::Type::real}});
    return fields;
}

Overview write_results(io::Path const& path, Plan const& plan, Manifest const& manifest,
                       Ledger const& ledger, JournalWriter& journal) {
    auto const& progress = ledger.progress();
    hdf5::RecordWriter file(path);
    write_attributes(file, plan, manifest, progress);
    auto const fitness = manifest.fitness();
    KeyColumns columns(plan, fitness);
    write_skipped(file, plan, fitness, columns);
    Tables tables(file, plan, columns, progress);
    auto const largest = journal.largest_attachment(0, plan.task_count());
    AnswerTables answers(file, largest > 0 ? progress.done : 0, largest);
    auto unwritten = progress.done + progress.failed;
    for (Task first = 0, last = 0; unwritten > 0; first = last) {
        last = std::min(first + window_size(journal, first), plan.task_count());
        Window const window(journal, first, last, plan.row_width());
        for (Task task = first; task < last; ++task) {
            if (ledger.is_done(task)) {
                tables.add_trial(task, window.row(task));
                --unwritten;
            } else if (ledger.has_failed(task)) {
                tables.add_failure(task, window.message(task));
                --unwritten;
            }
        }
        for (auto const& [task, bytes] : window.answers()) {
            answers.add(task, Kept::in(bytes));
        }
    }
    auto overview = tables.finish();
    file.commit();
    return overview;
}

}  // namespace epitome::experiments
