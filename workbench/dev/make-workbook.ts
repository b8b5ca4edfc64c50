import { strToU8, zipSync } from "fflate";

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** A number, some text, or a cell's own attributes and content. Style 1 is a percentage and style 2 a date. */
export type WorkbookCell = number | string | { readonly attributes: string; readonly content: string };

function cellXml(cell: WorkbookCell, place: string): string {
  if (typeof cell === "number") return `<c r="${place}"><v>${cell}</v></c>`;
  if (typeof cell === "string") return `<c r="${place}" t="inlineStr"><is><t>${cell}</t></is></c>`;
  return `<c r="${place}" ${cell.attributes}>${cell.content}</c>`;
}

export function rowsXml(rows: readonly (readonly WorkbookCell[])[]): string {
  const cellsOf = (row: readonly WorkbookCell[], number: number): string =>
    row.map((cell, column) => cellXml(cell, String.fromCharCode(65 + column) + number)).join("");
  return rows.map((row, at) => `<row r="${at + 1}">${cellsOf(row, at + 1)}</row>`).join("");
}

function contentType(part: string, type: string): string {
  return `<Override PartName="/xl/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;
}

/** The least .xlsx file that holds these tabs, each given as the XML of its rows. `after` follows the rows of each. */
export function makeWorkbook(tabs: Readonly<Record<string, string>>, after = ""): Uint8Array {
  const names = Object.keys(tabs);
  const each = (line: (name: string, number: number) => string): string =>
    names.map((name, at) => line(name, at + 1)).join("");
  const parts: Record<string, string> = {
    "[Content_Types].xml": `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${contentType("workbook", "sheet.main")}${contentType("styles", "styles")}</Types>`,
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>${each((name, n) => `<sheet name="${name}" sheetId="${n}" r:id="r${n}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((_, n) => `<Relationship Id="r${n}" Type="${RELATIONS}/worksheet" Target="worksheets/sheet${n}.xml"/>`)}<Relationship Id="s" Type="${RELATIONS}/styles" Target="styles.xml"/></Relationships>`,
    "xl/styles.xml": `<styleSheet ${MAIN}><cellXfs><xf numFmtId="0"/><xf numFmtId="10"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
  };
  names.forEach((name, at) => {
    parts[`xl/worksheets/sheet${at + 1}.xml`] =
      `<worksheet ${MAIN}><sheetData>${tabs[name]}</sheetData>${after}</worksheet>`;
  });
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
}
