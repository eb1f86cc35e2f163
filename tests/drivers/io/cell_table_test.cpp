/// The reading of plain lines in bulk, against the reader of single records.
#include "io/cell_table.hpp"

#include <array>

#include "epitome/core/random.hpp"
#include "support/catch.hpp"
#include "support/vector_targets.hpp"

using namespace epitome;

namespace {

/// Some 80 kB of rows of three cells. One cell or line in `rarity` is odd.
std::string rows_of_names(Random& random, std::size_t rarity) {
    constexpr std::array odd_cells = {"",         " a ",  "\"a,b\"", "\"a\"\"b\"",
                                      "\"a\nb\"", "a\"b", "\"\"",    " \"a\" ",
                                      "\" a\"",   "é",    "a,b",     "a\rb"};
    constexpr std::array odd_lines = {"\n",      "# a,b,c\n", ",,\n",
                                      "x,y,z\n", "a\n",       "a,b\na,b,c,d\n"};
    std::string const quote(random.below(2), '"');
    std::string const line_end = random.below(2) == 0 ? "\n" : "\r\n";
    std::string text = "x,y,z" + line_end;
    for (int cell = 0; cell < 9000; ++cell) {
        bool const may_be_odd = cell > 90;
        if (may_be_odd && cell % 3 == 0 && random.below(rarity) == 0) {
            text += odd_lines[random.below(odd_lines.size())];
        }
        text += may_be_odd && random.below(rarity) == 0
                    ? odd_cells[random.below(odd_cells.size())]
                    : std::string(quote).append(1 + random.below(14), 'n').append(quote);
        text += cell % 3 < 2 ? "," : line_end;
    }
    return text + "last,,row";
}

}  // namespace

TEST_CASE("a table of cells has the rows that the reader of records gives") {
    io::NameHints const hints{[](auto) { return true; }, [](auto) { return true; }};
    io::ReadOptions options{.header = true, .skip_lines = 0, .skip_footer = 0};
    options.separator = ',';
    Random random(1);
    test::on_every_vector_target([&] {
        for (int trial = 0; trial < 40; ++trial) {
            auto const text = rows_of_names(random, trial % 4 == 0 ? 100 : 2500);
            std::vector<Message> warnings;
            io::CellTable table({text}, "a.csv", options, hints, warnings,
                                trial % 2 == 0 ? 100 : SIZE_MAX);
            io::DelimitedReader reader(text, ',', "a.csv");
            std::size_t row = 0;
            std::size_t wrong = 0;
            for (io::Record record; reader.next(record);) {
                if (record.is_blank() || record.cells[0] == "x" || record.cells[0] == "# a") {
                    continue;
                }
                if (row == table.rows()) {
                    REQUIRE(table.next_piece(warnings));
                    row = 0;
                }
                wrong +=
                    table.line_of(row) != record.line || table.size_of(row) != record.cells.size()
                        ? 1
                        : 0;
                for (std::size_t j = 0; j < record.cells.size(); ++j) {
                    auto const cell = record.cells[j];
                    wrong += table.cell(row, j) != cell ? 1 : 0;
                    wrong += cell.starts_with('n') &&
                                     table.is_quoted(row, j) != (*(cell.data() - 1) == '"')
                                 ? 1
                                 : 0;
                }
                ++row;
            }
            CHECK(wrong == 0);
            CHECK(row == table.rows());
            CHECK_FALSE(table.next_piece(warnings));
        }
    });
}
