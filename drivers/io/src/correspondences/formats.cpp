/// The registry of the formats of correspondences.
#include "correspondences/formats.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace epitome::io {
namespace {

constexpr std::array known_formats = {
    Format{"sssom", ".sssom.tsv", read_sssom, 0, write_sssom},
    Format{"tsv", ".tsv", read_delimited, '\t'},
    Format{"csv", ".csv", read_delimited, ','},
    Format{"rdf", ".rdf", read_alignment, 0, write_alignment},
    Format{"xml", ".xml", read_alignment, 0, write_alignment},
    Format{"soc", ".soc", read_strict_preflib, 0, nullptr, write_soc, check_fits_preflib},
    Format{"soi", ".soi", read_preflib},
    Format{"toc", ".toc", read_preflib, 0, nullptr, write_toc, check_fits_preflib},
    Format{"toi", ".toi", read_preflib},
    Format{"txt", ".txt", read_plain_text, 0, nullptr, write_text_row, check_fits_row},
    Format{"npy", ".npy", read_npy_rows, 0, nullptr, write_npy_row, check_fits_row},
};

}  // namespace

std::span<Format const> formats() {
    return known_formats;
}

std::vector<Format> written_formats(bool of_consensus) {
    std::vector<Format> written;
    std::ranges::copy_if(known_formats, std::back_inserter(written), [&](Format const& each) {
        return each.separator != 0 || each.write_mappings != nullptr ||
               (of_consensus ? each.check_fit == check_fits_row : each.write_images != nullptr);
    });
    return written;
}

Format const* format_by_ending(Path const& path) {
    auto const name = lower_case(without_packing(path).filename().string());
    auto const* const found = std::ranges::find_if(
        known_formats, [&](Format const& format) { return name.ends_with(format.ending); });
    return found == known_formats.end() ? nullptr : found;
}

std::string listed_endings(std::span<Format const> formats) {
    std::vector<std::string_view> endings;
    for (auto const& format : formats) {
        endings.push_back(format.ending);
    }
    return fmt::format("{}", fmt::join(endings, ", "));
}

}  // namespace epitome::io
