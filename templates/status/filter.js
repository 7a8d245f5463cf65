for (const form of document.querySelectorAll("[data-filters]")) {
  const rows = [...document.getElementById(form.dataset.filters).children];
  const texts = rows.map((row) => row.textContent.toLowerCase());
  const search = form.querySelector("input");
  const choice = form.querySelector("select");
  const apply = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    rows.forEach((row, index) => {
      const isChosen = !choice.value || JSON.parse(row.dataset.tags).includes(choice.value);
      row.hidden = !(isChosen && words.every((word) => texts[index].includes(word)));
    });
    const shown = rows.filter((row) => !row.hidden).length;
    form.querySelector("output").value = `${shown} of ${rows.length}`;
  };
  form.addEventListener("input", apply);
  form.addEventListener("change", apply);
  form.hidden = false;
  apply();
}
