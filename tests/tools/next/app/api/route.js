import { validate } from "netvet";

export const POST = async (request) => Response.json(validate(await request.text()));
