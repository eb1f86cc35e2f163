#include <algorithm>
#include <array>
#include <bit>
#include <iterator>

#include <fmt/format.h>

#include "delimited/written_cells.hpp"
#include "io/label_rows.hpp"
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

LabelRows::LabelRows(Path const& destination, RowParts const& parts,
                     std::vector<std::string> const& part_names)
    : parts_(parts),
      is_array_(extension_of(destination) == ".npy"),
      separator_(extension_of(destination) == ".tsv" ? '\t' : ','),
      cells_{{separator_}} {
    for (std::size_t part = 0; part < parts.sizes.size(); ++part) {
        cells_.push_back(separator_ +
                         (part_names.empty() ? std::to_string(part) : part_names[part]));
    }
}

std::string LabelRows::head(std::string const& id) const {
    if (is_array_) {
        return npy_header(std::endian::native == std::endian::little ? "<i4" : ">i4",
                          std::array{parts_.rows()});
    }
    return fmt::format("row{}part{}\n", separator_,
                       id.empty() ? "" : separator_ + as_cell(guarded(id), separator_));
}

void LabelRows::append(std::size_t first, std::size_t count, std::span<std::string const> ids,
                       std::string& bytes) const {
    fmt::memory_buffer lines;
    for (std::size_t row = first; row < first + count; ++row) {
        std::int32_t const part = parts_.part_of(row);
        if (is_array_) {
            lines.append(std::string_view(reinterpret_cast<char const*>(&part), sizeof part));
            continue;
        }
        fmt::format_int const number(row);
        lines.append(std::string_view(number.data(), number.size()));
        lines.append(cells_[part - unassigned]);
        if (!ids.empty()) {
            lines.push_back(separator_);
            lines.append(as_cell(guarded(ids[row - first]), separator_));
        }
        lines.push_back('\n');
    }
    bytes.append(lines.data(), lines.size());
}

void write_labels(OutputFile& file, Path const& destination, RowParts const& parts,
                  std::vector<std::string> const& part_names, TableRows const& rows) {
    if (is_parquet(destination)) {
        write_parquet_labels(file, parts, part_names, rows);
        return;
    }
    constexpr std::size_t rows_per_block = 1 << 12;
    LabelRows const labels(destination, parts, part_names);
    file.write(labels.head(rows.id_heading));
    std::string bytes;
    for (std::size_t first = 0, count = parts.rows(); first < count; first += rows_per_block) {
        bytes.clear();
        auto const ids = std::span(rows.ids).subspan(rows.ids.empty() ? 0 : first);
        labels.append(first, std::min(rows_per_block, count - first), ids, bytes);
        file.write(bytes);
    }
}

}  // namespace epitome::io
