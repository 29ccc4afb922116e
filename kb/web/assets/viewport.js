// A window onto a drawing. It pans by scrolling, so touch and focus move it as they move any page.
"use strict";

{
  const [SMALLEST, LARGEST] = [0.15, 2.5];
  // A drawing that would have to be smaller than this to fit opens larger, and scrolls.
  const LEGIBLE = 0.55;
  const SLIP = 4;

  kb.viewport = () => {
    const element = kb.h("div.viewport", { tabindex: -1 });
    let drawing, size, scale, grip;

    const room = () => ({ width: element.clientWidth, height: element.clientHeight });
    const fitting = () => Math.min(1.15, (room().width - 2) / size.width, (room().height - 2) / size.height);
    const middle = () => {
      const { left, top } = element.getBoundingClientRect();
      return { clientX: left + room().width / 2, clientY: top + room().height / 2 };
    };

    /** What is under the point stays there. */
    const zoomTo = (wanted, { clientX, clientY } = middle()) => {
      const before = drawing.getBoundingClientRect();
      const [x, y] = [(clientX - before.left) / before.width, (clientY - before.top) / before.height];
      scale = Math.min(LARGEST, Math.max(SMALLEST, wanted));
      drawing.setAttribute("width", size.width * scale);
      drawing.setAttribute("height", size.height * scale);
      const after = drawing.getBoundingClientRect();
      element.scrollBy(after.left + x * after.width - clientX, after.top + y * after.height - clientY);
    };

    element.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoomTo(scale * Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 120), event);
    }, { passive: false });

    element.addEventListener("pointerdown", (event) => {
      grip = { x: event.clientX + element.scrollLeft, y: event.clientY + element.scrollTop, start: event };
    });
    element.addEventListener("pointermove", (event) => {
      if (!grip || event.pointerType !== "mouse" || event.buttons !== 1) return;
      if (Math.hypot(event.clientX - grip.start.clientX, event.clientY - grip.start.clientY) < SLIP) return;
      // The click that ends a drag then goes to the window, and not to a part.
      element.setPointerCapture(event.pointerId);
      element.scrollTo(grip.x - event.clientX, grip.y - event.clientY);
    });

    return {
      element,
      room,
      zoom: (factor) => zoomTo(scale * factor),
      fit: () => zoomTo(fitting()),
      show(svg, plan) {
        [drawing, size] = [svg, plan];
        kb.put(element, svg);
        zoomTo(plan.tiled ? (room().width - 2) / plan.width : fitting() < LEGIBLE ? kb.layout.COMFORTABLE : fitting());
        element.scrollTo(plan.tiled ? 0 : (element.scrollWidth - room().width) / 2, 0);
      },
      /** Unlike scrollIntoView, it leaves the page where it is. */
      reveal(shape) {
        const [box, frame] = [shape.getBoundingClientRect(), element.getBoundingClientRect()];
        if (box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom) return;
        element.scrollBy(box.left + box.width / 2 - middle().clientX, box.top + box.height / 2 - middle().clientY);
      },
    };
  };
}
