#include "split_outputs.hpp"

#include <deque>
#include <utility>

#include <fmt/format.h>

#include "hdf5/tables.hpp"
#include "io/record_file.hpp"

namespace epitome::cli {
namespace {

constexpr char const* part_heading = "part";

}  // namespace

SplitOutputs::SplitOutputs(SplitArguments const& arguments)
    : arguments_(arguments),
      other_files_{hdf5::file_of_table(arguments.table.name), arguments.extend} {
    if (!arguments.parts_folder.empty()) {
        parts_.emplace(arguments.parts_folder, other_files_.front());  // The others may go into it.
    }
    io::check_labels_format(arguments.common.output);
    for (auto const& output :
         {arguments.common.output, arguments.labelled_table, arguments.record}) {
        io::check_output(output, other_files_);
        std::error_code ignored;
        for (auto const& other : other_files_) {
            if (!output.empty() && weakly_canonical(absolute(output, ignored), ignored) ==
                                       weakly_canonical(absolute(other, ignored), ignored)) {
                throw InputError({output.string()}, "two outputs would share this file");
            }
        }
        other_files_.push_back(output);
    }
}

void SplitOutputs::prepare(SplitRequest const& request, std::shared_ptr<io::TableFile> file) {
    part_names_ = request.part_names;
    check_part_names(part_names_);
    if (parts_) {
        parts_->prepare(shares_of(request, request.table.rows()).size(), part_names_, other_files_);
    }
    if (!arguments_.labelled_table.empty()) {
        file->check_new_column(part_heading);
    }
    if (parts_ || !arguments_.labelled_table.empty()) {
        table_ = std::move(file);
    }
}

void SplitOutputs::write(SplitReport const& report, io::TableRows const& rows) {
    auto const& common = arguments_.common;
    auto const& labels = report.labels;
    std::deque<io::OutputFile> files;
    if (parts_) {
        table_->write_parts(labels, parts_->open());
    }
    if (!arguments_.labelled_table.empty()) {
        table_->write_with_column(
            files.emplace_back(arguments_.labelled_table), part_heading, [&](std::size_t row) {
                return part_names_.empty() ? std::to_string(labels[row]) : part_names_[labels[row]];
            });
    }
    if (!arguments_.record.empty()) {
        files.emplace_back(arguments_.record)
            .write(io::record_text(
                record_of(report, arguments_.request.options.seed, part_names_, arguments_.given)));
    }
    if (common.writes_result()) {
        io::write_labels(files.emplace_back(common.output), common.output, labels, part_names_,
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
