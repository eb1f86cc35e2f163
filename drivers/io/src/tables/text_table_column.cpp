/// Writes a table in text again, or a sample of its rows, with more columns.
#include <algorithm>

#include "delimited/written_cells.hpp"
#include "io/sample_file.hpp"
#include "io/text_table.hpp"

namespace epitome::io {
namespace {

/// Copies a text piece by piece, and adds a cell to the records that it is shown.
class ColumnAppender {
public:
    ColumnAppender(OutputFile& file, std::string_view bytes, char separator, std::size_t width)
        : file_(file), rest_(bytes), separator_(separator), width_(width) {}

    /// `record` is a piece of the text, after any that came before. It gets `width` cells first.
    void append(std::string_view record, std::size_t width, std::string_view added) {
        copy_up_to(record.data());
        auto cells = record.substr(0, record.find_last_not_of("\r\n") + 1);
        auto const line_end = record.substr(cells.size());
        auto count = count_cells(record);
        for (; count > width; --count) {
            cells = cells.substr(0, cells.rfind(separator_));  // The cells too many are empty.
        }
        file_.write(cells);
        file_.write(std::string(1 + width - count, separator_));
        file_.write(added);
        file_.write(line_end);
        rest_.remove_prefix(record.size());
    }

    /// Lines of the table's width that are no rows, such as units and totals, get an empty cell.
    void copy_up_to(char const* end) {
        while (rest_.data() < end) {
            auto const line = rest_.substr(
                0, std::min<std::size_t>(rest_.find_first_of("\r\n"), end - rest_.data()));
            file_.write(line.empty() ? rest_.substr(0, 1) : line);
            if (separator_ != ' ' && width_ > 1 &&
                std::ranges::count(line, separator_) + std::size_t{1} == width_) {
                file_.write({&separator_, 1});
            }
            rest_.remove_prefix(std::max<std::size_t>(line.size(), 1));
        }
    }

    void append_header(std::string_view header, std::span<std::string const> names,
                       std::string_view added) {
        // R writes no heading above its rows' names.
        bool const skips_first =
            names.front().empty() && !names.back().empty() && count_cells(header) + 1 == width_;
        append(header, skips_first ? width_ - 1 : width_, added);
    }

private:
    [[nodiscard]] std::size_t count_cells(std::string_view record) const {
        Record parsed;
        DelimitedReader(record, separator_, "").next(parsed);
        return parsed.cells.size();
    }

    OutputFile& file_;
    std::string_view rest_;
    char separator_;
    std::size_t width_;
};

}  // namespace

void TextTable::check_new_column(std::string const& heading) {
    refuse_second_column(name_, layout_.names, heading);
}

void TextTable::write_with_column(OutputFile& file, std::string const& heading,
                                  CellOfRow const& cell_of) {
    auto const width = layout_.names.size();
    ColumnAppender appender(file, bytes_.view(), layout_.separator, width);
    if (auto const header = layout_.header.text; !header.empty()) {
        appender.append_header(header, layout_.names, as_cell(heading, layout_.separator));
    }
    std::size_t row = 0;
    for_each_row(layout_.body, [&](Record const& record) {
        appender.append(record.bytes, width, as_cell(cell_of(row++), layout_.separator));
    });
    appender.copy_up_to(bytes_.view().end());
}

void TextTable::write_sample(SampleWriter& writer) {
    char const separator = layout_.separator;
    auto const width = layout_.names.size();
    if (writer.starts_with(separator)) {
        auto const head = stored_rows()->head(0);
        if (layout_.header.text.empty()) {
            writer.file.write(head + writer.header(separator));
        } else {
            auto const header = std::string_view(head).substr(text_.data() - bytes_.view().data());
            writer.file.write({head.data(), header.data()});
            ColumnAppender(writer.file, header, separator, width)
                .append_header(header, layout_.names,
                               writer.headings[0] + separator + writer.headings[1]);
        }
    }
    for_each_stored_row([&](std::string_view row) {
        if (auto const chance = writer.pass_row()) {
            ColumnAppender(writer.file, row, separator, width)
                .append(row, width, SampleWriter::cells_of(*chance, separator, decimal()));
        }
    });
}

}  // namespace epitome::io
