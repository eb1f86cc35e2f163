#include "correspondences/cells/written_rows.hpp"

#include <algorithm>
#include <vector>

#include "core/in_order.hpp"
#include "correspondences/cells/cells.hpp"
#include "delimited/footer.hpp"
#include "delimited/written_cells.hpp"

namespace epitome::io {
namespace {

/// Whether the cell would not be read back as it is.
bool needs_quotes(std::string_view cell, char separator) {
    constexpr std::size_t longest_keyword = 12;
    unsigned char is_special = 0;  // Without an early exit, the loop runs on vectors.
    for (char const letter : cell) {
        is_special |= (letter == separator) | (letter == '"') | (letter == '\n') | (letter == '\r');
    }
    return is_special != 0 || cell.starts_with('#') ||
           (!cell.empty() && cell.size() <= longest_keyword &&
            (is_no_name(cell) || is_summary_label(cell)));
}

}  // namespace

void WrittenRows::end_cell(bool guards) {
    if (guards && is_formula(std::string_view(text).substr(cell_start))) {
        text.insert(cell_start, 1, '\'');
    }
    if (needs_quotes(std::string_view(text).substr(cell_start), separator)) {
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

void write_rows(OutputFile& file, char separator, std::size_t count, int threads,
                std::function<void(WrittenRows&, std::size_t, std::size_t)> const& add_rows) {
    constexpr std::size_t batch = 64;
    constexpr std::size_t chunk = 64 * batch;
    struct alignas(64) OwnRows : WrittenRows {};
    std::vector<OwnRows> of_thread(thread_count({threads}), {{separator}});
    auto const spell = [&](std::size_t index, int thread) {
        auto& rows = of_thread[thread];
        rows.text.clear();
        rows.cell_start = 0;
        auto const end = std::min(count, (index + 1) * chunk);
        for (auto first = index * chunk; first < end; first += batch) {
            add_rows(rows, first, std::min(end, first + batch));
        }
    };
    detail::parallel_in_order((count + chunk - 1) / chunk, {threads}, spell,
                              [&](int thread) { file.write(of_thread[thread].text); });
}

}  // namespace epitome::io
