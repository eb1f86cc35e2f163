#include "split_outputs.hpp"

#include <deque>
#include <utility>

#include <fmt/format.h>

#include "epitome/jobs/allocation.hpp"
#include "io/label_rows.hpp"
#include "io/parquet.hpp"
#include "io/record_file.hpp"
#include "io/shared_writing.hpp"
#include "sharing/combine.hpp"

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

io::RowParts row_parts_of(SplitReport const& report, std::function<Part(std::size_t)> part_of) {
    return {report.sizes, std::move(part_of),
            report.table.rows() - std::reduce(report.sizes.begin(), report.sizes.end())};
}

void LabelSums::add(io::RowParts const& parts, std::size_t first, io::TableRows const& rows) {
    for (std::size_t i = 0; i < rows.count; ++i) {
        Part const part = parts.part_of(first + i);
        by_position.add(first + i, part);
        if (!rows.ids.empty()) {
            by_id.add(rows.ids[i], part);
        }
    }
}

void SplitOutputs::write_records(SplitReport const& report, LabelSums const& sums,
                                 io::TableRows const& rows, LabelsView fixed) {
    auto record = record_of(report, arguments_.request.options.seed, arguments_.given);
    record.labels = {sums.by_position.text(), sums.by_id.text()};
    record.labels.resize(rows.id_heading.empty() ? 1 : 2);
    if (arguments_.earlier) {
        continue_record(record, *arguments_.earlier, fixed, rows.ids);
    }
    // The column that held the earlier labels must not be balanced at a later step either.
    if (holds_own_labels(arguments_.table, arguments_.extend)) {
        record.blank.push_back(arguments_.label_column.empty() ? part_heading
                                                               : arguments_.label_column);
    }
    for (auto const& file : records_) {
        files_.emplace_back(file).write(io::record_text(record));
    }
}

void SplitOutputs::prepare(SplitRequest const& request, std::size_t rows,
                           std::shared_ptr<io::TableFile> file) {
    check_part_names(request.part_names);
    // A column that the table has too, as the IDs are, is not lost with the old labels.
    std::vector<std::string> in_table = {"id"};
    for (auto const& column :
         request.table.rows() > 0 ? headings_of(request.table) : file->pieces({}).headings) {
        in_table.push_back(column.name);
    }
    io::check_added_columns(arguments_.common.output,
                            std::array<std::string, 2>{"row", part_heading}, in_table);
    if (parts_) {
        file->check_parts();
        auto const settled = with_shares_of_capacities(request, rows);
        parts_->prepare(shares_of(settled, rows).size(), settled.part_names);
    }
    if (!arguments_.labelled_table.empty()) {
        file->check_new_column(part_heading);
    }
    // Between two steps of an enrolment, outcomes may have been typed into the copy of the table.
    if (request.options.is_allocation) {
        io::check_added_columns(arguments_.labelled_table, std::array<std::string, 1>{part_heading},
                                in_table);
    }
    if (parts_ || !arguments_.labelled_table.empty()) {
        table_ = std::move(file);
    }
}

void SplitOutputs::write(SplitReport const& report, io::RowParts const& parts,
                         io::TableRows const& rows, LabelsView fixed) {
    auto const& common = arguments_.common;
    auto const& names = report.part_names;
    if (parts_) {
        table_->write_parts(parts, parts_->open());
    }
    if (!arguments_.labelled_table.empty()) {
        table_->write_with_column(
            files_.emplace_back(arguments_.labelled_table), part_heading, [&](std::size_t row) {
                Part const part = parts.part_of(row);
                return part == unassigned ? "" : names.empty() ? std::to_string(part) : names[part];
            });
    }
    if (!records_.empty()) {
        LabelSums sums;
        sums.add(parts, 0, rows);
        write_records(report, sums, rows, fixed);
    }
    if (common.writes_result()) {
        io::write_labels(files_.emplace_back(common.output), common.output, parts, names, rows);
    }
    commit();
}

bool SplitOutputs::can_be_shared(SplitOutputs const* own, SplitArguments const& arguments,
                                 io::TableFile& table, Team const& team) {
    auto const& common = arguments.common;
    if (!arguments.extend.empty() || !arguments.labelled_table.empty() ||
        io::is_parquet(common.output) ||
        (!arguments.parts_folder.empty() && !table.stored_rows())) {
        return false;
    }
    std::vector<io::Path> files(common.writes_result() ? 1 : 0, common.output);
    if (own != nullptr && own->parts_) {
        files.push_back(own->parts_->path_of(0));
    }
    return io::all_ranks_reach(team, files);
}

void SplitOutputs::write_shared(SplitOutputs* own, SplitArguments const& arguments,
                                io::TableFile& table, TablePieces const& pieces,
                                StreamedSplit const& split, Team const& team) {
    auto const& report = split.report;
    auto const& id = arguments.request.selection.id;
    auto const parts = row_parts_of(report, split.part_of);
    auto const stored = arguments.parts_folder.empty() ? std::nullopt : table.stored_rows();
    io::LabelRows const labels(arguments.common.output, parts, report.part_names);
    io::TableRows const all_rows{parts.rows(), io::heading_of_ids(pieces.headings, id)};
    // The parts come first, and the labels last.
    std::vector<io::OutputFile*> files;
    std::vector<std::string> heads;
    if (own != nullptr && stored) {
        for (auto& file : own->parts_->open()) {
            heads.push_back(stored->head(report.sizes[files.size()]));
            files.push_back(&file);
        }
    }
    if (own != nullptr && arguments.common.writes_result()) {
        heads.push_back(labels.head(all_rows.id_heading));
        files.push_back(&own->files_.emplace_back(arguments.common.output));
    }
    LabelSums sums;
    std::size_t summed = 0;
    io::write_together(team, files, heads, pieces.places, [&](std::size_t piece, auto by_file) {
        auto const [first, count] = split.own_pieces[piece];
        auto const rows = id.empty() ? io::TableRows{count} : io::rows_of(pieces, piece, id);
        if (piece == summed) {
            sums.add(parts, first, rows);
            ++summed;
        }
        if (stored) {
            stored->for_each(piece, first, count, [&, row = first](std::string_view bytes) mutable {
                if (Part const part = parts.part_of(row++); part != unassigned) {
                    by_file[part] += bytes;
                }
            });
        }
        if (arguments.common.writes_result()) {
            labels.append(first, count, rows.ids, by_file.back());
        }
    });
    detail::combine(team, sums, [](LabelSums& into, LabelSums const& other) {
        into.by_position.merge(other.by_position);
        into.by_id.merge(other.by_id);
    });
    if (own != nullptr && !own->records_.empty()) {
        own->write_records(report, sums, all_rows, {});
    }
}

void SplitOutputs::commit() {
    for (auto& file : files_) {
        file.sync();
    }
    if (parts_) {
        parts_->commit();
    }
    for (auto& file : files_) {
        file.commit();
    }
}

std::string SplitOutputs::parts_written(std::size_t parts) const {
    return parts_ ? fmt::format("wrote {} to {}", parts_->path_of(0).string(),
                                parts_->path_of(parts - 1).string())
                  : "";
}

}  // namespace epitome::cli
