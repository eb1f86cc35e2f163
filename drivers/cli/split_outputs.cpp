#include "split_outputs.hpp"

#include <deque>
#include <utility>

#include <fmt/format.h>

#include "io/parquet.hpp"
#include "io/record_file.hpp"

namespace epitome::cli {
namespace {

constexpr char const* part_heading = "part";

}  // namespace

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
    for (auto const& output :
         {arguments.common.output, arguments.labelled_table, arguments.record}) {
        io::check_output(output);
    }
}

void SplitOutputs::prepare(SplitRequest const& request, std::size_t rows,
                           std::shared_ptr<io::TableFile> file) {
    part_names_ = request.part_names;
    check_part_names(part_names_);
    if (parts_) {
        file->check_parts();
        parts_->prepare(shares_of(request, rows).size(), part_names_);
    }
    if (!arguments_.labelled_table.empty()) {
        file->check_new_column(part_heading);
    }
    if (parts_ || !arguments_.labelled_table.empty()) {
        table_ = std::move(file);
    }
}

void SplitOutputs::write(SplitReport const& report, io::RowParts const& parts,
                         io::TableRows const& rows) {
    auto const& common = arguments_.common;
    std::deque<io::OutputFile> files;
    if (parts_) {
        table_->write_parts(parts, parts_->open());
    }
    if (!arguments_.labelled_table.empty()) {
        table_->write_with_column(files.emplace_back(arguments_.labelled_table), part_heading,
                                  [&](std::size_t row) {
                                      Part const part = parts.part_of(row);
                                      return part == unassigned    ? ""
                                             : part_names_.empty() ? std::to_string(part)
                                                                   : part_names_[part];
                                  });
    }
    if (!arguments_.record.empty()) {
        files.emplace_back(arguments_.record)
            .write(io::record_text(
                record_of(report, arguments_.request.options.seed, part_names_, arguments_.given)));
    }
    if (common.writes_result()) {
        io::write_labels(files.emplace_back(common.output), common.output, parts, part_names_,
                         rows);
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
