#include <algorithm>
#include <array>
#include <iterator>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "io/labels_file.hpp"
#include "io/npy.hpp"
#include "written_cells.hpp"

namespace epitome::io {

void check_labels_format(Path const& destination) {
    constexpr std::array<std::string_view, 9> others = {".h5",  ".hdf5", ".hdf",  ".npz",    ".gz",
                                                        ".zip", ".xls",  ".xlsx", ".parquet"};
    if (auto const extension = extension_of(destination);
        std::ranges::count(others, extension) > 0) {
        throw InputError(
            {destination.string()},
            fmt::format("labels are written as .csv, .tsv or .npy, not as {}", extension));
    }
}

void write_labels(OutputFile& file, Path const& destination, LabelsView labels,
                  std::vector<std::string> const& part_names, TableRows const& rows) {
    if (extension_of(destination) == ".npy") {
        write_npy(file, labels);
        return;
    }
    char const separator = extension_of(destination) == ".tsv" ? '\t' : ',';
    auto const after_part = [&](std::string const& text) {
        return separator + as_cell(inert(text), separator);
    };
    bool const has_ids = !rows.id_heading.empty();
    file.write(fmt::format("row{}part{}\n", separator, has_ids ? after_part(rows.id_heading) : ""));
    fmt::memory_buffer line;
    for (std::size_t row = 0; row < labels.size(); ++row) {
        line.clear();
        if (part_names.empty()) {
            fmt::format_to(std::back_inserter(line), FMT_COMPILE("{}{}{}"), row, separator,
                           labels[row]);
        } else {
            fmt::format_to(std::back_inserter(line), FMT_COMPILE("{}{}{}"), row, separator,
                           part_names[labels[row]]);
        }
        if (has_ids) {
            line.append(after_part(rows.ids[row]));
        }
        line.push_back('\n');
        file.write({line.data(), line.size()});
    }
}

}  // namespace epitome::io
