#include <algorithm>
#include <array>
#include <iterator>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "delimited/written_cells.hpp"
#include "io/labels_file.hpp"
#include "io/npy.hpp"
#include "io/parquet.hpp"

namespace epitome::io {

void check_labels_format(Path const& destination) {
    constexpr std::array<std::string_view, 7> others = {".h5",  ".hdf5", ".hdf", ".npz",
                                                        ".zip", ".xls",  ".xlsx"};
    if (is_parquet(destination)) {
        require_parquet(destination);
    }
    if (auto const extension = extension_of(destination);
        std::ranges::count(others, extension) > 0) {
        throw InputError(
            {destination.string()},
            fmt::format("labels are written as .csv, .tsv, .npy or .parquet, not as {}",
                        extension));
    }
}

void write_labels(OutputFile& file, Path const& destination, RowParts const& parts,
                  std::vector<std::string> const& part_names, TableRows const& rows) {
    if (extension_of(destination) == ".npy") {
        write_npy(file, parts.rows(), parts.part_of);
        return;
    }
    if (is_parquet(destination)) {
        write_parquet_labels(file, parts, part_names, rows);
        return;
    }
    char const separator = extension_of(destination) == ".tsv" ? '\t' : ',';
    auto const after_part = [&](std::string const& text) {
        return separator + as_cell(guarded(text), separator);
    };
    bool const has_ids = !rows.id_heading.empty();
    file.write(fmt::format("row{}part{}\n", separator, has_ids ? after_part(rows.id_heading) : ""));
    fmt::memory_buffer line;
    for (std::size_t row = 0, count = parts.rows(); row < count; ++row) {
        line.clear();
        if (part_names.empty()) {
            fmt::format_to(std::back_inserter(line), FMT_COMPILE("{}{}{}"), row, separator,
                           parts.part_of(row));
        } else {
            fmt::format_to(std::back_inserter(line), FMT_COMPILE("{}{}{}"), row, separator,
                           part_names[parts.part_of(row)]);
        }
        if (has_ids) {
            line.append(after_part(rows.ids[row]));
        }
        line.push_back('\n');
        file.write({line.data(), line.size()});
    }
}

}  // namespace epitome::io
