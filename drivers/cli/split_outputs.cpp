#include "split_outputs.hpp"

#include <deque>
#include <utility>

#include <fmt/format.h>

#include "epitome/jobs/allocation.hpp"
#include "io/parquet.hpp"
#include "io/record_file.hpp"

namespace epitome::cli {
namespace {

constexpr char const* part_heading = "part";

}  // namespace

io::Path SplitArguments::record_file() const {
    auto const beside_labels = io::record_beside(common.output);
    return !record.empty()          ? record
           : !beside_labels.empty() ? beside_labels
                                    : io::record_beside(labelled_table);
}

bool SplitArguments::enrols_in_place() const {
    std::error_code ignored;
    return request.options.is_allocation && equivalent(extend, common.output, ignored);
}

SplitOutputs::SplitOutputs(SplitArguments const& arguments) : arguments_(arguments) {
    auto const table = arguments.table.files().front();
    if (!arguments.parts_folder.empty()) {
        parts_.emplace(arguments.parts_folder, table);  // The others may go into it.
    }
    io::check_labels_format(arguments.common.output);
    if (auto const& copy = arguments.labelled_table;
        !copy.empty() && io::is_parquet(copy) != io::is_parquet(table)) {
        throw InputError({copy.string()},
                         "--write-table keeps the table's format, so either both "
                         "are Parquet or neither is");
    }
    if (auto const record = arguments.record_file(); !record.empty()) {
        records_.push_back(record);
    }
    if (auto const copy = io::record_beside(arguments.labelled_table);
        arguments.record.empty() && !copy.empty() && copy != records_.front()) {
        records_.push_back(copy);
    }
    io::check_output(arguments.common.output);
    io::check_output(arguments.labelled_table);
    for (auto const& record : records_) {
        io::check_output(record);
    }
    protect_allocations();
}

void SplitOutputs::protect_allocations() const {
    // A split under a drawn seed, whose record was asked for, is taken for a trial's too. Such
    // seeds lie far above those that people choose.
    constexpr std::uint64_t chosen_seeds = 10'000'000;
    bool const is_allocation = arguments_.request.options.is_allocation;
    auto const* const earlier = arguments_.earlier ? &*arguments_.earlier : nullptr;
    for (auto const& file : {arguments_.common.output, arguments_.labelled_table}) {
        if (!io::has_contents(file) ||
            (arguments_.enrols_in_place() && file == arguments_.common.output)) {
            continue;
        }
        auto const stored = io::peek_at_record(io::record_beside(file));
        bool const is_extended = is_allocation && stored && earlier != nullptr &&
                                 io::are_of_one_split(*stored, *earlier);
        if (!is_extended && (is_allocation || (stored && stored->is_allocation))) {
            io::refuse_to_replace_allocation(file);
        }
    }
    for (auto const& file : records_) {
        io::protect_record(file, is_allocation, earlier);
        if (auto const stored =
                arguments_.has_drawn_seed && file == arguments_.record && earlier == nullptr
                    ? io::peek_at_record(file)
                    : std::nullopt;
            stored && stored->seed > chosen_seeds) {
            io::refuse_to_replace_allocation(file);
        }
    }
}

std::string SplitOutputs::record_text(SplitReport const& report, io::RowParts const& parts,
                                      io::TableRows const& rows, LabelsView fixed) const {
    auto record = record_of(report, arguments_.request.options.seed, arguments_.given);
    LabelsChecksum by_position;
    LabelsChecksum by_id;
    for (std::size_t row = 0; row < record.rows; ++row) {
        Part const part = parts.part_of(row);
        by_position.add(row, part);
        if (!rows.ids.empty()) {
            by_id.add(rows.ids[row], part);
        }
    }
    record.labels = {by_position.text(), by_id.text()};
    record.labels.resize(rows.ids.empty() ? 1 : 2);
    if (arguments_.earlier) {
        continue_record(record, *arguments_.earlier, fixed, rows.ids);
    }
    // The column that held the earlier labels must not be balanced at a later step either.
    if (holds_own_labels(arguments_.table, arguments_.extend)) {
        record.blank.push_back(arguments_.label_column.empty() ? part_heading
                                                               : arguments_.label_column);
    }
    return io::record_text(record);
}

void SplitOutputs::prepare(SplitRequest const& request, std::size_t rows,
                           std::shared_ptr<io::TableFile> file) {
    check_part_names(request.part_names);
    if (parts_) {
        file->check_parts();
        auto const settled = with_shares_of_capacities(request, rows);
        parts_->prepare(shares_of(settled, rows).size(), settled.part_names);
    }
    if (!arguments_.labelled_table.empty()) {
        file->check_new_column(part_heading);
    }
    if (parts_ || !arguments_.labelled_table.empty()) {
        table_ = std::move(file);
    }
}

void SplitOutputs::write(SplitReport const& report, io::RowParts const& parts,
                         io::TableRows const& rows, LabelsView fixed) {
    auto const& common = arguments_.common;
    auto const& names = report.part_names;
    std::deque<io::OutputFile> files;
    if (parts_) {
        table_->write_parts(parts, parts_->open());
    }
    if (!arguments_.labelled_table.empty()) {
        table_->write_with_column(
            files.emplace_back(arguments_.labelled_table), part_heading, [&](std::size_t row) {
                Part const part = parts.part_of(row);
                return part == unassigned ? "" : names.empty() ? std::to_string(part) : names[part];
            });
    }
    auto const record = records_.empty() ? "" : record_text(report, parts, rows, fixed);
    for (auto const& file : records_) {
        files.emplace_back(file).write(record);
    }
    if (common.writes_result()) {
        io::write_labels(files.emplace_back(common.output), common.output, parts, names, rows);
    }
    for (auto& file : files) {
        file.sync();
    }
    if (parts_) {
        parts_->commit();
    }
    for (auto& file : files) {
        file.commit();
    }
}

std::string SplitOutputs::parts_written(std::size_t parts) const {
    return parts_ ? fmt::format("wrote {} to {}", parts_->path_of(0).string(),
                                parts_->path_of(parts - 1).string())
                  : "";
}

}  // namespace epitome::cli
