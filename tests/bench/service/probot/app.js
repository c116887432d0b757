/**
 * The least that a Probot app can do with a check event.
 * @param {import("probot").Probot} app
 */
export default (app) => {
  app.on("check_run", () => {});
};
