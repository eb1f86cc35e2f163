#include "correspondences/cells/written_rows.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <fmt/format.h>

#include "core/in_order.hpp"
#include "correspondences/cells/cells.hpp"
#include "delimited/footer.hpp"
#include "delimited/written_cells.hpp"

namespace epitome::io {
namespace {

/// Whether the cell would be read back as a comment, a missing name or a total.
bool has_other_meaning(std::string_view cell) {
    constexpr std::size_t longest_keyword = 12;
    return cell.starts_with('#') || (!cell.empty() && cell.size() <= longest_keyword &&
                                     (is_no_name(cell) || is_summary_label(cell)));
}

}  // namespace

bool is_plain_text(std::string_view text, char separator) {
    return std::ranges::none_of(std::array{separator, '"', '\n', '\r'},
                                [&](char special) { return text.find(special) != text.npos; });
}

void WrittenRows::end_cell(bool guards) {
    if (guards && is_formula(std::string_view(text).substr(cell_start))) {
        text.insert(cell_start, 1, '\'');
    }
    if (auto const written = std::string_view(text).substr(cell_start);
        has_other_meaning(written) || !(has_plain_text || is_plain_text(written, separator))) {
        auto const cell = text.substr(cell_start);
        text.resize(cell_start);
        text += '"';
        for (char const letter : cell) {
            text.append(letter == '"' ? 2 : 1, letter);
        }
        text += '"';
    }
    end_plain_cell();
}

void WrittenRows::add_count(std::int64_t count) {
    for (fmt::format_int const digits(count);
         char const digit : std::span(digits.data(), digits.size())) {
        text += digit;
    }
    end_plain_cell();
}

void write_rows(OutputFile& file, WrittenRows const& style, std::size_t count, int threads,
                std::function<void(WrittenRows&, std::size_t, std::size_t)> const& add_rows) {
    constexpr std::size_t batch = 64;
    constexpr std::size_t chunk = 64 * batch;
    auto const spell = [&](std::size_t index, WrittenRows& rows) {
        rows.text.clear();
        rows.cell_start = 0;
        auto const end = std::min(count, (index + 1) * chunk);
        for (auto first = index * chunk; first < end; first += batch) {
            add_rows(rows, first, std::min(end, first + batch));
        }
    };
    detail::parallel_in_order((count + chunk - 1) / chunk, {threads}, style, spell,
                              [&](WrittenRows const& rows) { file.write(rows.text); });
}

}  // namespace epitome::io
