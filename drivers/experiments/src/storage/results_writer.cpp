#include <algorithm>
#include <map>
#include <span>

#include <fmt/format.h>

#include "storage/key_columns.hpp"
#include "storage/raw_bytes.hpp"
#include "storage/results_file.hpp"
#include "storage/summary.hpp"

namespace epitome::experiments {
namespace {

using hdf5::Field;

constexpr std::size_t window_tasks = std::size_t{1} << 17;
constexpr std::size_t max_failures_listed = 3;

/// What the journal holds on some consecutive tasks.
class Window {
public:
    Window(JournalWriter const& journal, Task first, Task last, std::size_t row_width)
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
};

/// /trials, /failures and /summary.
class Tables {
public:
    Tables(hdf5::RecordWriter& file, Plan const& plan, Progress const& progress)
        : file_(file), plan_(plan), columns_(plan), summary_(plan, file) {
        auto fields = columns_.key_fields();
        fields.insert(fields.begin(), {{"task", Field::Type::integer},
                                       columns_.method_field(),
                                       {"repeat", Field::Type::integer}});
        fields.push_back({"message", Field::Type::text, parallel::max_message_bytes});
        failures_ = file.add_table("failures", fields, progress.failed);
        fields.pop_back();
        for (auto const& figure : plan.figures()) {
            fields.push_back({figure, Field::Type::real});
        }
        fields.push_back({"seconds", Field::Type::real});
        fields.push_back({"rank", Field::Type::integer});
        trials_ = file.add_table("trials", fields, progress.done);
        file.set_attribute("instance_keys", columns_.instance_keys());
        file.set_attribute("method_keys", columns_.method_keys());
    }

    void add_trial(Task task, std::span<double const> values) {
        auto const at = start_row(task);
        for (double const value : values.first(values.size() - 1)) {
            put(row_, value);
        }
        put(row_, static_cast<std::int64_t>(values.back()));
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
    KeyColumns columns_;
    Summary summary_;
    hdf5::RecordWriter::TableId trials_;
    hdf5::RecordWriter::TableId failures_;
    std::string row_;
    std::vector<std::string> first_failures_;
};

void write_attributes(hdf5::RecordWriter& file, Plan const& plan, Manifest const& manifest,
                      Progress const& progress) {
    file.set_attribute("format", std::string(results_format));
    file.set_attribute("format_version", results_version);
    file.set_attribute("complete", std::int64_t{progress.is_complete() ? 1 : 0});
    file.set_attribute("workload", plan.workload_name());
    file.set_attribute("elapsed_seconds", progress.elapsed_seconds);
    file.set_attribute("seconds_per_task", progress.seconds_per_task);
    for_each_field(manifest,
                   [&](char const* name, auto const& field) { file.set_attribute(name, field); });
}

}  // namespace

Overview write_results(io::Path const& path, Plan const& plan, Manifest const& manifest,
                       Ledger const& ledger, JournalWriter const& journal) {
    auto const& progress = ledger.progress();
    hdf5::RecordWriter file(path);
    write_attributes(file, plan, manifest, progress);
    Tables tables(file, plan, progress);
    auto unwritten = progress.done + progress.failed;
    for (Task first = 0; unwritten > 0; first += window_tasks) {
        Task const last = std::min<Task>(first + window_tasks, plan.task_count());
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
    }
    auto overview = tables.finish();
    file.commit();
    return overview;
}

}  // namespace epitome::experiments
